import type { SQLInputValue } from "node:sqlite";
import { conflictOf, isMarkdown, linkKey } from "../notes/mod.ts";
import type { Database } from "./_database.ts";
import { type NoteFile, readNoteFile, rowsOf, storable, type Trouble } from "./_note_rows.ts";
import { countWords, type NoteTexts, PostingsWriter } from "./_postings.ts";
import { isNotePath, UNSETTLED } from "./_scan.ts";
import { settleSupersessions } from "./_supersession.ts";
import type { WordCounter } from "./_word_counter.ts";
import { listFolder, lstat, MARKS, stampOf } from "./survey.ts";
import type { IndexScope } from "./types.ts";

/** Change times count whole seconds, or two on FAT. A stamp younger than this may hide a second edit. */
const UNSETTLED_MS = 2_100;
/**
 * Notes go through each step in bunches of about this many characters. Taking one note through all the steps is a
 * third slower, since each step drives the others' tables out of the processor's cache.
 */
const BUNCH_LENGTH = 400_000;
/** What a note counts for in a bunch, besides its text. */
const NOTE_OVERHEAD = 500;

const NOTE_TABLES = ["notes", "labels", "links", "facts"] as const;

interface Entry {
  stamp: number;
  /** `other` can be neither searched nor linked to. */
  kind: "note" | "attachment" | "other";
  trouble?: Trouble;
}

/** Brings the rows of single paths up to date. Lives for one write transaction, and reads the disk inside it. */
export class Writer {
  readonly #postings: PostingsWriter;
  /** Link keys of the notes whose supersession may have changed. */
  readonly #touched = new Set<string>();
  /** Held until `finish`. No path comes twice, so nothing reads them sooner. */
  readonly #rows: Record<"files" | typeof NOTE_TABLES[number], SQLInputValue[][]> = {
    files: [],
    notes: [],
    labels: [],
    links: [],
    facts: [],
  };
  #bunch: { file: NoteFile; stamp: number }[] = [];
  #bunchLength = 0;
  #lastNote: number;

  constructor(
    readonly database: Database,
    readonly root: string,
    readonly scope: IndexScope,
    readonly counter: WordCounter,
  ) {
    this.#postings = new PostingsWriter(database);
    this.#lastNote = database.json("SELECT coalesce(max(n), 0) FROM notes");
  }

  /** At most once for each path. */
  update(path: string, listed: boolean): void {
    const info = listed || isReachedPlainly(this.root, path) ? lstat(`${this.root}/${path}`) : undefined;
    const stored = this.database.get<{ stamp: number; problem: string | null }>(
      "SELECT stamp, problem FROM files WHERE folder = ? AND name = ?",
      ...split(path),
    );
    if (info?.isFile && isNotePath(path, this.scope)) {
      const stamp = stampOf(split(path)[1], info);
      if (stored?.stamp !== stamp) this.#updateNote(path, info, isSettled(info) ? stamp : UNSETTLED, stored);
      return;
    }
    const entry = info && otherEntry(this.root, path, info);
    if (entry?.stamp === stored?.stamp) return;
    if (stored) this.#remove(path);
    if (entry) this.#addFile(path, entry);
  }

  finish(): void {
    this.#addBunch();
    this.#postings.finish(this.counter.takeNew());
    for (const [table, rows] of Object.entries(this.#rows)) this.database.insertAll(table, rows);
    settleSupersessions(this.database, this.#touched);
  }

  #updateNote(path: string, info: Deno.FileInfo, stamp: number, stored?: { problem: string | null }): void {
    const file = readNoteFile(this.root, path, info);
    if (stored && !stored.problem && !file.trouble && this.#holds(file)) {
      this.database.run("UPDATE files SET stamp = ? WHERE folder = ? AND name = ?", stamp, ...split(path));
      return;
    }
    if (stored) this.#remove(path);
    this.#bunch.push({ file, stamp });
    this.#bunchLength += file.text.length + NOTE_OVERHEAD;
    if (this.#bunchLength > BUNCH_LENGTH) this.#addBunch();
  }

  #holds({ path, text, modifiedMs }: NoteFile): boolean {
    const sql = "SELECT 1 FROM notes JOIN texts USING (n) WHERE path = ? AND modifiedMs = ? AND head || body = ?";
    return this.database.get(sql, path, modifiedMs, storable(text)) !== undefined;
  }

  #addFile(path: string, { stamp, kind, trouble }: Entry): void {
    const [[folder, name], key] = [split(path), linkKey(path)];
    this.#touched.add(key);
    const conflict = conflictOf(path) ? 1 : 0;
    this.#rows.files.push([folder, name, key, stamp, kind, conflict, trouble?.kind ?? null, trouble?.message ?? null]);
  }

  #addBunch(): void {
    const notes = this.#bunch.map(({ file, stamp }) => {
      const note = rowsOf(file, ++this.#lastNote);
      this.#addFile(file.path, { stamp, kind: "note", trouble: note.trouble });
      for (const table of NOTE_TABLES) for (const row of note[table]) this.#rows[table].push(row);
      for (const key of note.supersedes) this.#touched.add(key);
      return note;
    });
    [this.#bunch, this.#bunchLength] = [[], 0];
    const words = notes.map(({ texts }) => countWords(texts, this.counter));
    notes.forEach(({ n }, at) => this.#postings.add(n, words[at]));
    notes.forEach(({ n, texts: { head, properties, names, details, headings, body } }, at) => {
      const sql = "INSERT INTO texts VALUES (?, ?, ?, ?, ?, ?, ?, ?)";
      this.database.run(sql, n, words[at].length, head, properties, names, details, headings, body);
    });
  }

  #remove(path: string): void {
    const { database } = this;
    this.#touched.add(linkKey(path));
    database.run("DELETE FROM files WHERE folder = ? AND name = ?", ...split(path));
    const n = database.get<{ n: number }>("DELETE FROM notes WHERE path = ? RETURNING n", path)?.n;
    if (n === undefined) return;
    const superseded = "SELECT json_group_array(key) FROM links WHERE n = ? AND property = 'supersedes'";
    for (const key of database.json<string[]>(superseded, n)) this.#touched.add(key);
    for (const table of ["labels", "links", "facts"]) database.run(`DELETE FROM ${table} WHERE n = ?`, n);
    const texts = database.get<NoteTexts>("DELETE FROM texts WHERE n = ? RETURNING names, details, body", n)!;
    this.#postings.remove(n, countWords(texts, this.counter));
  }
}

function isSettled({ ctime, mtime }: Deno.FileInfo): boolean {
  return Math.abs(Date.now() - ((ctime ?? mtime)?.getTime() ?? 0)) >= UNSETTLED_MS;
}

/** False when a folder on the way is a symbolic link, or when the disk spells the path in another letter case. */
export function isReachedPlainly(root: string, path: string): boolean {
  const [folder] = split(path);
  const resolved = lstat(`${root}/${path}`)?.isSymlink ? folder.slice(0, -1) : path;
  try {
    const plain = (text: string): string => text.replaceAll("\\", "/").replace(/\/$/, "").normalize("NFC");
    return plain(Deno.realPathSync(`${root}/${resolved}`)) === plain(`${Deno.realPathSync(root)}/${resolved}`);
  } catch {
    return false;
  }
}

function split(path: string): [folder: string, name: string] {
  const at = path.lastIndexOf("/") + 1;
  return [path.slice(0, at), path.slice(at)];
}

function otherEntry(root: string, path: string, info: Deno.FileInfo): Entry | undefined {
  const [, name] = split(path);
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
