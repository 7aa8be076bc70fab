import { isFileSystemError } from "../../base/files.ts";
import { isMarkdown } from "../../formats/notes/mod.ts";
import { Batcher, type FileEntry } from "./_batch.ts";
import type { Database } from "./_database.ts";
import { type IndexingProblem, type NoteFile, readNoteFile, statHashToStore, storable } from "./_note_rows.ts";
import { isNotePath, splitPath } from "./_paths.ts";
import { RowWriter } from "./_row_writer.ts";
import type { WordCounter } from "./_word_counter.ts";
import { ENTRY_TYPES, statHashOf, tryListFolder, tryStat } from "./file_stats.ts";
import type { IndexScope } from "./types.ts";

/** Brings the rows of single paths up to date. Lives for one write transaction, and reads the disk inside it. */
export class PathUpdater {
  readonly #rows: RowWriter;
  readonly #batcher = new Batcher();

  constructor(
    readonly database: Database,
    readonly root: string,
    readonly scope: IndexScope,
    counter: WordCounter,
  ) {
    this.#rows = new RowWriter(database, counter);
  }

  /**
   * At most once for each path, since its new rows wait in a batch. `wasListed` says that a folder listing has just
   * shown the path, which spares checking its spelling.
   */
  update(path: string, wasListed: boolean): void {
    const { database, root } = this;
    const [folder, name] = splitPath(path);
    const onDisk = wasListed || isCanonicalPath(root, path) ? tryStat(`${root}/${path}`) : undefined;
    const stats = this.#recordIfHidden(path, onDisk) ? undefined : onDisk;
    const stored = database.get<{ statHash: number; problem: string | null }>(
      "SELECT stamp AS statHash, problem FROM files WHERE folder = ? AND name = ?",
      folder,
      name,
    );
    if (stats?.isFile && isNotePath(path, this.scope)) {
      if (stored?.statHash === statHashOf(name, stats)) return;
      const file = readNoteFile(root, path, stats);
      const onlyStatsChanged = stored && !stored.problem && !file.problem && this.#hasSameContent(file);
      if (onlyStatsChanged) {
        database.run("UPDATE files SET stamp = ? WHERE folder = ? AND name = ?", file.statHash, folder, name);
        return;
      }
      this.#batcher.addNote(file);
    } else {
      const entry = stats && nonNoteEntry(root, path, stats);
      if (entry?.statHash === stored?.statHash) return;
      if (entry) this.#batcher.addOther(path, entry);
    }
    if (stored) this.#rows.remove(path);
    if (this.#batcher.isFull) this.#writeBatch();
  }

  finish(): void {
    this.#writeBatch();
    this.#rows.finish();
  }

  /** Only a hidden file's stats are kept, in a table of their own. To all the other tables it is a file that is gone. */
  #recordIfHidden(path: string, stats: Deno.FileInfo | undefined): boolean {
    const { database, root, scope: { hiding } } = this;
    if (!hiding) return false;
    database.run("DELETE FROM hidden_files WHERE folder = ? AND name = ?", ...splitPath(path));
    if (!stats || !hiding.hides(path)) return false;
    const entry = nonNoteEntry(root, path, stats);
    if (entry) database.insertAll("hidden_files", [[...splitPath(path), entry.statHash]]);
    return true;
  }

  #writeBatch(): void {
    const lastNumber = this.database.json<number>("SELECT coalesce(max(n), 0) FROM notes");
    this.#rows.add(this.#batcher.take(lastNumber));
  }

  #hasSameContent({ path, text, modifiedMs }: NoteFile): boolean {
    const sql = "SELECT 1 FROM notes JOIN texts USING (n) WHERE path = ? AND modifiedMs = ? AND head || body = ?";
    return this.database.get(sql, path, modifiedMs, storable(text)) !== undefined;
  }
}

/** False when a folder on the way is a symbolic link, or when the disk spells the path in another letter case. */
export function isCanonicalPath(root: string, path: string): boolean {
  const [folder] = splitPath(path);
  // A symbolic link is itself listed in the index, so only the way to it is checked.
  const checked = tryStat(`${root}/${path}`)?.isSymlink ? folder.slice(0, -1) : path;
  try {
    const actual = Deno.realPathSync(`${root}/${checked}`);
    const expected = `${Deno.realPathSync(root)}/${checked}`;
    return normalizePath(actual) === normalizePath(expected);
  } catch (error) {
    // A path is often reported because it is gone.
    if (isFileSystemError(error)) return false;
    throw error;
  }
}

function normalizePath(path: string): string {
  return path.replaceAll("\\", "/").replace(/\/$/, "").normalize("NFC");
}

/** Undefined for a folder that can be read, which has no row of its own. */
function nonNoteEntry(root: string, path: string, stats: Deno.FileInfo): FileEntry | undefined {
  const [, name] = splitPath(path);
  if (stats.isFile) {
    const statHash = isMarkdown(path) ? statHashToStore(path, stats) : statHashOf(name, ENTRY_TYPES.attachment);
    return { statHash, kind: "attachment" };
  }
  const other = (type: number, problem?: IndexingProblem): FileEntry => {
    return { statHash: statHashOf(name, type), kind: "other", problem };
  };
  if (stats.isSymlink) {
    const message = "It is a symbolic link, which is never followed.";
    return other(ENTRY_TYPES.link, { kind: "symbolic_link", message });
  }
  if (stats.isDirectory) {
    if (tryListFolder(`${root}/${path}`)) return undefined;
    return other(ENTRY_TYPES.folder, { kind: "unreadable", message: "The folder could not be read." });
  }
  if (!isMarkdown(path)) return other(ENTRY_TYPES.special);
  return other(ENTRY_TYPES.special, { kind: "unreadable", message: "It is not a regular file." });
}
