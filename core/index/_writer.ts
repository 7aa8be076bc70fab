import type { SQLInputValue } from "node:sqlite";
import { ARCHIVE, liesIn } from "../brain/layout.ts";
import { LIMITS } from "../limits.ts";
import { conflictOf, decodeNote, foldName, isMarkdown, linkKey, parseNote, today } from "../notes/mod.ts";
import type { Note } from "../notes/types.ts";
import type { Database } from "./_database.ts";
import { detailsText, entityKey, namesOf, namesText, propertiesOf } from "./_extract.ts";
import { type NoteTexts, PostingsWriter } from "./_postings.ts";

import { isNotePath, listFolder, lstat, MARKS, stampOf, UNSETTLED } from "./_scan.ts";
import { settleSupersessions } from "./_supersession.ts";
import type { WordCounter } from "./_word_counter.ts";
import type { FileProblem, IndexScope } from "./types.ts";

/** Change times count whole seconds, or two on FAT. A stamp younger than this may hide a second edit. */
const UNSETTLED_MS = 2_100;

type Trouble = Pick<FileProblem, "kind" | "message">;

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
  readonly #rows: Record<"files" | "notes" | "labels" | "links", SQLInputValue[][]> = {
    files: [],
    notes: [],
    labels: [],
    links: [],
  };
  #lastNote: number;

  constructor(readonly database: Database, readonly root: string, readonly scope: IndexScope, counter: WordCounter) {
    this.#postings = new PostingsWriter(database, counter);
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
      if (stored?.stamp !== stampOf(split(path)[1], info)) this.#updateNote(path, info, stored);
      return;
    }
    const entry = info && otherEntry(this.root, path, info);
    if (entry?.stamp === stored?.stamp) return;
    if (stored) this.#remove(path);
    if (entry) this.#addFile(path, entry);
  }

  finish(): void {
    this.#postings.finish();
    for (const [table, rows] of Object.entries(this.#rows)) this.database.insertAll(table, rows);
    settleSupersessions(this.database, this.#touched);
  }

  #updateNote(path: string, info: Deno.FileInfo, stored?: { problem: string | null }): void {
    const modifiedMs = info.mtime?.getTime() ?? 0;
    const stamp = Math.abs(Date.now() - (info.ctime?.getTime() ?? modifiedMs)) < UNSETTLED_MS
      ? UNSETTLED
      : stampOf(split(path)[1], info);
    let { text, trouble } = readText(`${this.root}/${path}`, info.size);
    if (stored && !stored.problem && !trouble && this.#holds(path, text, modifiedMs)) {
      this.database.run("UPDATE files SET stamp = ? WHERE folder = ? AND name = ?", stamp, ...split(path));
      return;
    }
    let note: Note;
    try {
      note = parseNote(path, text);
    } catch (error) {
      note = parseNote(path, "");
      trouble = { kind: "unreadable", message: `It could not be parsed: ${(error as Error).message}` };
    }
    const syntax = note.problems.find((problem) => problem.kind === "syntax");
    trouble ??= syntax && { kind: "invalid_frontmatter", message: syntax.message };
    if (stored) this.#remove(path);
    this.#addFile(path, { stamp, kind: "note", trouble });
    this.#addNote(note, modifiedMs);
  }

  #holds(path: string, text: string, modifiedMs: number): boolean {
    const sql = "SELECT 1 FROM notes JOIN texts USING (n) WHERE path = ? AND modifiedMs = ? AND head || body = ?";
    return this.database.get(sql, path, modifiedMs, storable(text)) !== undefined;
  }

  #addFile(path: string, { stamp, kind, trouble }: Entry): void {
    const [[folder, name], key] = [split(path), linkKey(path)];
    this.#touched.add(key);
    const conflict = conflictOf(path) ? 1 : 0;
    this.#rows.files.push([folder, name, key, stamp, kind, conflict, trouble?.kind ?? null, trouble?.message ?? null]);
  }

  #addNote(note: Note, modifiedMs: number): void {
    const { database } = this;
    const { notes, labels, links } = this.#rows;
    const n = ++this.#lastNote;
    const { id = null, type = null, scope = null, editedBy = null, approvedBy = null } = note;
    const { created = null, updated = null, validFrom = null, validUntil = null } = note;
    // deno-fmt-ignore
    notes.push([
      n, note.path, id, +note.managed, type, note.title, scope, note.origin, note.trust, editedBy, approvedBy,
      +(note.influencedBy.length > 0), +note.private, +liesIn(note.path, ARCHIVE), created, updated, validFrom,
      validUntil, validUntil, null, modifiedMs, updated ?? created ?? today(new Date(modifiedMs)), note.openTasks,
    ]);
    for (const name of namesOf(note)) labels.push([n, "name", name]);
    for (const tag of new Set(note.tags.map(foldName))) labels.push([n, "tag", tag]);
    note.links.forEach(({ target, syntax, line, property = null }, position) => {
      if (!target) return;
      links.push([n, position, linkKey(target), target, syntax, line, property]);
      if (property === "supersedes") this.#touched.add(linkKey(target));
    });
    if (note.fact) {
      const { subject, predicate, object } = note.fact;
      const sql = "INSERT INTO facts VALUES (?, ?, ?, ?, ?, ?)";
      database.run(sql, n, subject, predicate, object, entityKey(subject), entityKey(object));
    }
    const headings = note.headings.map(({ level, text, start }) => [level, text, start - note.bodyStart]);
    const [head, names, details, body] = [
      note.text.slice(0, note.bodyStart),
      namesText(note),
      detailsText(note),
      note.body,
    ].map(storable);
    const length = this.#postings.add(n, { names, details, body });
    database.run(
      "INSERT INTO texts VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
      ...[n, length, head, JSON.stringify(propertiesOf(note)), names, details, JSON.stringify(headings), body],
    );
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
    this.#postings.remove(
      n,
      database.get<NoteTexts>("DELETE FROM texts WHERE n = ? RETURNING names, details, body", n)!,
    );
  }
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

/** SQLite ends a text at its first NUL. */
function storable(text: string): string {
  return text.replaceAll("\0", " ").toWellFormed();
}

function split(path: string): [folder: string, name: string] {
  const at = path.lastIndexOf("/") + 1;
  return [path.slice(0, at), path.slice(at)];
}

function otherEntry(root: string, path: string, info: Deno.FileInfo): Entry | undefined {
  const [, name] = split(path);
  if (info.isFile) return { stamp: stampOf(name, MARKS.attachment), kind: "attachment" };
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

function readText(file: string, size: number): { text: string; trouble?: Trouble } {
  if (size > LIMITS.noteBytes) {
    const message = `It is larger than ${LIMITS.noteBytes / 2 ** 20} MB, so only its name is searched.`;
    return { text: "", trouble: { kind: "too_large", message } };
  }
  try {
    const text = Deno.readTextFileSync(file);
    if (!text.includes("\ufffd") || decodeNote(Deno.readFileSync(file)) !== undefined) return { text };
    const message = "It is not UTF-8, so only its plain letters are searched and it is never rewritten.";
    return { text, trouble: { kind: "not_utf8", message } };
  } catch (error) {
    return { text: "", trouble: { kind: "unreadable", message: `It could not be read (${(error as Error).name}).` } };
  }
}
