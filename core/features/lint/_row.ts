// A row is one thing that a rule can look at: a note, a link, a heading. `_rows.ts` lists the kinds.
import type { NoteRow } from "./_note_row.ts";
import type { Vault } from "./_vault.ts";

export interface Row {
  path: string;
  line?: number;
  column?: number;
  /** Tells rows of one file apart without their line, for baselines. */
  identity?: string;
}

export type PlainRow = Row & Record<string, unknown>;

export interface RowRequest {
  vault: Vault;
  /** The notes worth making rows from: those that the rule's conditions on the owner do not rule out. */
  notes: NoteRow[];
  /** For a file that could not be looked at. */
  skip(path: string, reason: string): void;
}

export interface RowKind {
  fields: string[];
  /** The field that holds the note which a row lies in. */
  owner?: "note" | "from";
  needsHistory?: boolean;
  rows(request: RowRequest): Iterable<Row>;
}

/** Looking back no further for the start of a line keeps a very long line of many links from taking quadratic time. */
const MAX_COLUMN = 2000;

/** Counts from 1, and is 1 too beyond `MAX_COLUMN`. A byte order mark takes no column. */
export function columnOf(text: string, offset: number): number {
  const from = Math.max(0, offset - MAX_COLUMN);
  const before = text.slice(from, offset);
  const lineBreak = Math.max(before.lastIndexOf("\n"), before.lastIndexOf("\r"));
  if (lineBreak >= 0) return offset - (from + lineBreak);
  if (from > 0) return 1;
  return text.startsWith("\ufeff") ? offset : offset + 1;
}
