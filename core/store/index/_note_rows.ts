// Turns a note's file into the rows that the index holds for it. Nothing here touches the database.
import type { SQLInputValue } from "node:sqlite";
import { LIMITS } from "../../base/limits.ts";
import { decodeNote, foldName, linkKey, parseNote, today } from "../../formats/notes/mod.ts";
import { shortRefOf } from "../../formats/notes/short_ref.ts";
import type { Task } from "../../formats/notes/tasks.ts";
import type { Link, Note } from "../../formats/notes/types.ts";
import { ARCHIVE, isInFolder } from "../../formats/paths/layout.ts";
import { detailsText, entityKey, namesOf, namesText } from "./_extract.ts";
import { memoryRowsOf } from "./_memory_rows.ts";
import { dayOfNote, hasAmbiguousName } from "./_note_day.ts";
import { splitPath } from "./_paths.ts";
import type { NoteTexts } from "./_postings.ts";
import { propertyRows } from "./_properties.ts";
import { statHashOf, UNKNOWN_STATS } from "./file_stats.ts";
import type { FileProblem } from "./types.ts";

/** Change times count whole seconds, or two on FAT. The stats of a file changed this recently may hide a second edit. */
const CHANGE_TIME_PRECISION_MS = 2_100;

export type Row = SQLInputValue[];
export type IndexingProblem = Pick<FileProblem, "kind" | "message">;

export interface NoteFile {
  path: string;
  text: string;
  statHash: number;
  modifiedMs: number;
  problem?: IndexingProblem;
}

export interface NoteRows extends Record<"labels" | "links" | "facts" | "memories" | "memory_terms", Row[]> {
  properties: Row[];
  tasks: Row[];
  row: Row;
  problem?: IndexingProblem;
  texts: NoteTexts & Record<"head" | "headings", string> & { n: number };
  /** Link keys of the notes that it says it supersedes. */
  supersedes: string[];
}

/** The hash to store for a file whose content has just been read. */
export function statHashToStore(path: string, stats: Deno.FileInfo): number {
  const changedMs = (stats.ctime ?? stats.mtime)?.getTime() ?? 0;
  const justChanged = Math.abs(Date.now() - changedMs) < CHANGE_TIME_PRECISION_MS;
  const [, name] = splitPath(path);
  return justChanged ? UNKNOWN_STATS : statHashOf(name, stats);
}

export function readNoteFile(root: string, path: string, stats: Deno.FileInfo): NoteFile {
  const modifiedMs = stats.mtime?.getTime() ?? 0;
  const statHash = statHashToStore(path, stats);
  return { path, statHash, modifiedMs, ...readNoteText(`${root}/${path}`, stats.size) };
}

function readNoteText(file: string, size: number): Pick<NoteFile, "text" | "problem"> {
  if (size > LIMITS.noteBytes) {
    const message = `It is larger than ${LIMITS.noteBytes / 2 ** 20} MB, so only its name is searched.`;
    return { text: "", problem: { kind: "too_large", message } };
  }
  try {
    const text = Deno.readTextFileSync(file);
    // A replacement character is either in the file, or stands for bytes that are not UTF-8.
    const isUtf8 = !text.includes("\ufffd") || decodeNote(Deno.readFileSync(file)) !== undefined;
    if (isUtf8) return { text };
    const message = "It is not UTF-8, so only its plain letters are searched and it is never rewritten.";
    return { text, problem: { kind: "not_utf8", message } };
  } catch (error) {
    if (!(error instanceof Error)) throw error;
    return { text: "", problem: { kind: "unreadable", message: `It could not be read (${error.name}).` } };
  }
}

/** SQLite ends a text at its first NUL. */
export function storable(text: string): string {
  return text.replaceAll("\0", " ").toWellFormed();
}

export function sqlBoolean(value: boolean): number {
  return value ? 1 : 0;
}

/** `n` is the number that the note is to have. */
export function rowsOf(file: NoteFile, n: number): NoteRows {
  const { note, problem } = parseFile(file);
  const { bodyStart } = note;
  const links = note.links.filter(({ target }) => target);
  return {
    problem,
    row: noteRow(note, n, file.modifiedMs),
    labels: [
      ...labelRows(n, "name", namesOf(note)),
      ...labelRows(n, "tag", note.tags.map(foldName)),
      ...labelRows(n, "tag of all tasks", note.tagsOfAllTasks.map(foldName)),
      ...labelRows(n, "doubt", hasAmbiguousName(note) ? ["day"] : []),
    ],
    links: links.map((link, position) => linkRow(link, n, position)),
    facts: factRows(note, n),
    properties: propertyRows(note, n, storable),
    tasks: note.tasks.map((task, position) => taskRow(task, n, position)),
    ...memoryRowsOf(note, n),
    texts: {
      n,
      head: storable(note.text.slice(0, bodyStart)),
      names: storable(namesText(note)),
      details: storable(detailsText(note)),
      headings: JSON.stringify(note.headings.map(({ level, text, start }) => [level, text, start - bodyStart])),
      body: storable(note.body),
    },
    supersedes: links.filter(({ property }) => property === "supersedes").map(({ target }) => linkKey(target)),
  };
}

/** A note that cannot be parsed is indexed as an empty one, so that it stops no other. */
function parseFile({ path, text, problem }: NoteFile): { note: Note; problem?: IndexingProblem } {
  try {
    const note = parseNote(path, text);
    const syntax = note.problems.find(({ kind }) => kind === "syntax");
    if (problem || !syntax) return { note, problem };
    return { note, problem: { kind: "invalid_frontmatter", message: syntax.message } };
  } catch (error) {
    if (!(error instanceof Error)) throw error;
    const message = `It could not be parsed: ${error.message}`;
    return { note: parseNote(path, ""), problem: { kind: "unreadable", message } };
  }
}

function linkRow({ target, syntax, line, property }: Link, n: number, position: number): Row {
  return [n, position, linkKey(target), target, syntax, line, property ?? null];
}

function taskRow({ line, mark, status, text, due, tags }: Task, n: number, position: number): Row {
  const ownTags = JSON.stringify(tags.map((tag) => storable(foldName(tag))));
  return [n, position, line, storable(mark), status, storable(text), storable(foldName(text)), due ?? null, ownTags];
}

function factRows({ fact }: Note, n: number): Row[] {
  if (!fact) return [];
  return [[n, fact.subject, fact.predicate, fact.object, entityKey(fact.subject), entityKey(fact.object)]];
}

/** Distinct as SQLite will hold them, since a repeat would undo the whole transaction. */
function labelRows(n: number, kind: string, values: string[]): Row[] {
  return [...new Set(values.map(storable))].map((value) => [n, kind, value]);
}

/** In the order of the columns of `notes`. */
function noteRow(note: Note, n: number, modifiedMs: number): Row {
  const lastChanged = note.updated ?? note.created ?? today(new Date(modifiedMs));
  return [
    n,
    note.path,
    note.id ?? null,
    sqlBoolean(note.managed),
    note.type ?? null,
    note.title,
    note.scope ?? null,
    note.origin,
    note.trust,
    note.editedBy ?? null,
    note.approvedBy ?? null,
    sqlBoolean(note.influencedBy.length > 0),
    sqlBoolean(note.private),
    sqlBoolean(isInFolder(note.path, ARCHIVE)),
    note.created ?? null,
    note.updated ?? null,
    note.validFrom ?? null,
    note.validUntil ?? null, // validUntil, which a successor may bring forward
    note.validUntil ?? null, // ownUntil
    null, // supersededBy
    modifiedMs,
    lastChanged,
    note.openTasks,
    sqlBoolean(note.pinned),
    note.confirmed ?? null,
    shortRefOf(note),
    dayOfNote(note) ?? null,
  ];
}
