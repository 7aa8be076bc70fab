// Turns a note's file into the rows that the index holds for it. Nothing here touches the database.
import type { SQLInputValue } from "node:sqlite";
import { LIMITS } from "../../base/limits.ts";
import { decodeNote, foldName, linkKey, parseNote, today } from "../../formats/notes/mod.ts";
import type { Note } from "../../formats/notes/types.ts";
import { ARCHIVE, liesIn } from "../../formats/paths/layout.ts";
import { detailsText, entityKey, namesOf, namesText, propertiesOf } from "./_extract.ts";
import type { NoteTexts } from "./_postings.ts";
import { splitPath, UNSETTLED } from "./_scan.ts";
import { stampOf } from "./survey.ts";
import type { FileProblem } from "./types.ts";

/** Change times count whole seconds, or two on FAT. A stamp younger than this may hide a second edit. */
const UNSETTLED_MS = 2_100;

export type Row = SQLInputValue[];
export type Trouble = Pick<FileProblem, "kind" | "message">;

export interface NoteFile {
  path: string;
  text: string;
  stamp: number;
  modifiedMs: number;
  trouble?: Trouble;
}

export interface NoteRows extends Record<"labels" | "links" | "facts", Row[]> {
  row: Row;
  trouble?: Trouble;
  texts: NoteTexts & Record<"head" | "properties" | "headings", string> & { n: number };
  /** Link keys of the notes that it says it supersedes. */
  supersedes: string[];
}

export function readNoteFile(root: string, path: string, info: Deno.FileInfo): NoteFile {
  const modifiedMs = info.mtime?.getTime() ?? 0;
  const settled = Math.abs(Date.now() - (info.ctime?.getTime() ?? modifiedMs)) >= UNSETTLED_MS;
  const stamp = settled ? stampOf(splitPath(path)[1], info) : UNSETTLED;
  return { path, stamp, modifiedMs, ...readText(`${root}/${path}`, info.size) };
}

function readText(file: string, size: number): Pick<NoteFile, "text" | "trouble"> {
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

/** SQLite ends a text at its first NUL. */
export function storable(text: string): string {
  return text.replaceAll("\0", " ").toWellFormed();
}

/** `n` is the number that the note is to have. */
export function rowsOf({ path, text, modifiedMs, trouble }: NoteFile, n: number): NoteRows {
  let note: Note;
  try {
    note = parseNote(path, text);
  } catch (error) {
    note = parseNote(path, "");
    trouble = { kind: "unreadable", message: `It could not be parsed: ${(error as Error).message}` };
  }
  const syntax = note.problems.find((problem) => problem.kind === "syntax");
  const { fact, bodyStart } = note;
  const links = note.links.filter(({ target }) => target);
  return {
    trouble: trouble ?? (syntax && { kind: "invalid_frontmatter", message: syntax.message }),
    row: noteRow(note, n, modifiedMs),
    labels: [...labelRows(n, "name", namesOf(note)), ...labelRows(n, "tag", note.tags.map(foldName))],
    links: links.map((
      link,
      at,
    ) => [n, at, linkKey(link.target), link.target, link.syntax, link.line, link.property ?? null]),
    facts: fact
      ? [[n, fact.subject, fact.predicate, fact.object, entityKey(fact.subject), entityKey(fact.object)]]
      : [],
    texts: {
      n,
      head: storable(note.text.slice(0, bodyStart)),
      properties: JSON.stringify(propertiesOf(note)),
      names: storable(namesText(note)),
      details: storable(detailsText(note)),
      headings: JSON.stringify(note.headings.map(({ level, text, start }) => [level, text, start - bodyStart])),
      body: storable(note.body),
    },
    supersedes: links.filter(({ property }) => property === "supersedes").map(({ target }) => linkKey(target)),
  };
}

/** Distinct as SQLite will hold them, since a repeat would undo the whole transaction. */
function labelRows(n: number, kind: string, values: string[]): Row[] {
  return [...new Set(values.map(storable))].map((value) => [n, kind, value]);
}

function noteRow(note: Note, n: number, modifiedMs: number): Row {
  const { id = null, type = null, scope = null, editedBy = null, approvedBy = null } = note;
  const { created = null, updated = null, validFrom = null, validUntil = null } = note;
  // deno-fmt-ignore
  return [
    n, note.path, id, +note.managed, type, note.title, scope, note.origin, note.trust, editedBy, approvedBy,
    +(note.influencedBy.length > 0), +note.private, +liesIn(note.path, ARCHIVE), created, updated, validFrom,
    validUntil, validUntil, null, modifiedMs, updated ?? created ?? today(new Date(modifiedMs)), note.openTasks,
  ];
}
