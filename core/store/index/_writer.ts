import { isMarkdown } from "../../formats/notes/mod.ts";
import { Buncher, type Entry } from "./_bunch.ts";
import type { Database } from "./_database.ts";
import { type NoteFile, readNoteFile, storable, type Trouble } from "./_note_rows.ts";
import { RowWriter } from "./_row_writer.ts";
import { isNotePath, splitPath } from "./_scan.ts";
import type { WordCounter } from "./_word_counter.ts";
import { listFolder, lstat, MARKS, stampOf } from "./survey.ts";
import type { IndexScope } from "./types.ts";

/** Brings the rows of single paths up to date. Lives for one write transaction, and reads the disk inside it. */
export class Writer {
  readonly #rows: RowWriter;
  readonly #buncher = new Buncher();

  constructor(
    readonly database: Database,
    readonly root: string,
    readonly scope: IndexScope,
    counter: WordCounter,
  ) {
    this.#rows = new RowWriter(database, counter);
  }

  /** At most once for each path, since its new rows wait in a bunch. */
  update(path: string, listed: boolean): void {
    const [{ database, root }, buncher] = [this, this.#buncher];
    const [folder, name] = splitPath(path);
    const info = listed || isReachedPlainly(root, path) ? lstat(`${root}/${path}`) : undefined;
    const stored = database.get<{ stamp: number; problem: string | null }>(
      "SELECT stamp, problem FROM files WHERE folder = ? AND name = ?",
      folder,
      name,
    );
    if (info?.isFile && isNotePath(path, this.scope)) {
      if (stored?.stamp === stampOf(name, info)) return;
      const file = readNoteFile(root, path, info);
      if (stored && !stored.problem && !file.trouble && this.#holds(file)) {
        return database.run("UPDATE files SET stamp = ? WHERE folder = ? AND name = ?", file.stamp, folder, name);
      }
      buncher.addNote(file);
    } else {
      const entry = info && otherEntry(root, path, info);
      if (entry?.stamp === stored?.stamp) return;
      if (entry) buncher.addOther(path, entry);
    }
    if (stored) this.#rows.remove(path);
    if (buncher.isFull) this.#addBunch();
  }

  finish(): void {
    this.#addBunch();
    this.#rows.finish();
  }

  #addBunch(): void {
    this.#rows.add(this.#buncher.take(this.database.json("SELECT coalesce(max(n), 0) FROM notes")));
  }

  #holds({ path, text, modifiedMs }: NoteFile): boolean {
    const sql = "SELECT 1 FROM notes JOIN texts USING (n) WHERE path = ? AND modifiedMs = ? AND head || body = ?";
    return this.database.get(sql, path, modifiedMs, storable(text)) !== undefined;
  }
}

/** False when a folder on the way is a symbolic link, or when the disk spells the path in another letter case. */
export function isReachedPlainly(root: string, path: string): boolean {
  const [folder] = splitPath(path);
  const resolved = lstat(`${root}/${path}`)?.isSymlink ? folder.slice(0, -1) : path;
  try {
    const plain = (text: string): string => text.replaceAll("\\", "/").replace(/\/$/, "").normalize("NFC");
    return plain(Deno.realPathSync(`${root}/${resolved}`)) === plain(`${Deno.realPathSync(root)}/${resolved}`);
  } catch {
    return false;
  }
}

function otherEntry(root: string, path: string, info: Deno.FileInfo): Entry | undefined {
  const [, name] = splitPath(path);
  if (info.isFile) return { stamp: stampOf(name, isMarkdown(path) ? info : MARKS.attachment), kind: "attachment" };
  const other = (mark: number, kind: Trouble["kind"], message: string): Entry => (
    { stamp: stampOf(name, mark), kind: "other", trouble: { kind, message } }
  );
  if (info.isSymlink) return other(MARKS.link, "symbolic_link", "It is a symbolic link, which is never followed.");
  if (info.isDirectory) {
    return listFolder(`${root}/${path}`)
      ? undefined
      : other(MARKS.folder, "unreadable", "The folder could not be read.");
  }
  return isMarkdown(path)
    ? other(MARKS.special, "unreadable", "It is not a regular file.")
    : { stamp: stampOf(name, MARKS.special), kind: "other" };
}
