import { hashOf } from "../../base/hash.ts";
import type { Day, NoteType } from "../../formats/notes/types.ts";
import type { Database } from "./_database.ts";
import { textHashOf } from "./_memory_rows.ts";
import { conditionFor, PACKED_ROW, type PackedRow, toRow } from "./_rows.ts";
import type { NoteFilter, NoteRow } from "./types.ts";

/** A note with its text, and with what the index knows of it as a memory. */
export interface MemoryRow extends NoteRow {
  /** Its number in the index. */
  n: number;
  kind?: NoteType;
  /** Cut at a length that no reply has room for. */
  body: string;
  /** Each once. Empty for a note that is no memory. */
  terms: string[];
  /** The same for notes that say the same. */
  textHash: string;
  confirmations: number;
  files: string[];
  branch?: string;
}

export interface MemoryOutline extends Pick<MemoryRow, "n" | "scope" | "confirmations"> {
  /** When it was last written or confirmed. */
  date: Day;
}

/** A term's use in one memory. `length` is the number of that memory's terms. */
export type MemoryPosting = [term: string, n: number, count: number, length: number];

type PackedMemory = [
  row: PackedRow,
  n: number,
  kind: NoteType | null,
  body: string,
  terms: string[] | null,
  textHash: string | null,
  confirmations: number | null,
  files: string[] | null,
  branch: string | null,
];

const MAX_BODY_LENGTH = 70_000;
const PACKED_MEMORY = `json_array(
  ${PACKED_ROW}, notes.n, kind, substr(body, 1, ${MAX_BODY_LENGTH}), json(terms), textHash, confirmations, json(files),
  branch
)`;
/** Sorts after every character, to close a range of terms with one start. */
const LAST_CHARACTER = "\u{10FFFF}";

function toMemory([row, n, kind, body, terms, textHash, confirmations, files, branch]: PackedMemory): MemoryRow {
  return Object.assign(toRow(row), {
    n,
    kind: kind ?? undefined,
    body: body.trim(),
    terms: terms ?? [],
    textHash: textHash ?? hashOf(body),
    confirmations: confirmations ?? 0,
    files: files ?? [],
    branch: branch ?? undefined,
  });
}

/** Queries on the memories, within one snapshot of the index. Only those that pass the filter are given. */
export class MemoryReader {
  readonly #database: Database;
  readonly #filter: NoteFilter;

  constructor(database: Database, filter: NoteFilter) {
    this.#database = database;
    this.#filter = filter;
  }

  /** Of all memories, whatever the filter: how many there are, and their mean number of terms. */
  statistics(): { count: number; meanLength: number } {
    const sql = "SELECT json_object('count', count(*), 'meanLength', coalesce(avg(length), 1)) FROM memories";
    return this.#database.json(sql);
  }

  /** How many of all memories hold each of these terms. A term that none holds is left out. */
  frequencies(terms: string[]): Map<string, number> {
    const sql = `SELECT json_group_array(json_array(term, uses)) FROM (
      SELECT term, count(*) AS uses FROM memory_terms WHERE term IN (SELECT value FROM json_each(?)) GROUP BY term)`;
    return new Map(this.#database.json<[string, number][]>(sql, JSON.stringify(terms)));
  }

  /** The same, for every term that starts with one of these. */
  frequenciesByStart(starts: string[]): Map<string, number> {
    const sql = `SELECT json_group_array(json_array(term, uses)) FROM (
      SELECT term, count(*) AS uses FROM json_each(?) CROSS JOIN memory_terms
      WHERE term >= value AND term < value || ? GROUP BY term)`;
    return new Map(this.#database.json<[string, number][]>(sql, JSON.stringify([...new Set(starts)]), LAST_CHARACTER));
  }

  postings(terms: string[]): MemoryPosting[] {
    const { sql, values } = conditionFor(this.#database, this.#filter);
    return this.#database.json(
      `SELECT json_group_array(json_array(term, n, count, length)) FROM memory_terms CROSS JOIN notes USING (n)
      WHERE term IN (SELECT value FROM json_each(?)) AND ${sql}`,
      JSON.stringify(terms),
      ...values,
    );
  }

  /** In the order asked for. */
  numbered(numbers: number[]): MemoryRow[] {
    if (numbers.length === 0) return [];
    const rows = this.#select("notes", "n IN (SELECT value FROM json_each(?))", JSON.stringify(numbers));
    const byNumber = new Map(rows.map((row) => [row.n, row]));
    return numbers.flatMap((n) => byNumber.get(n) ?? []);
  }

  /** In the order asked for. Notes that are no memories come too. */
  at(paths: string[]): MemoryRow[] {
    if (paths.length === 0) return [];
    const rows = this.#select("notes", "path IN (SELECT value FROM json_each(?))", JSON.stringify(paths));
    const byPath = new Map(rows.map((row) => [row.path, row]));
    return [...new Set(paths)].flatMap((path) => byPath.get(path) ?? []);
  }

  /** The numbers of all memories of these kinds, whatever the filter. */
  numbersOfKinds(kinds: NoteType[]): Set<number> {
    const sql = "SELECT json_group_array(n) FROM memories WHERE kind IN (SELECT value FROM json_each(?))";
    return new Set(this.#database.json<number[]>(sql, JSON.stringify(kinds)));
  }

  /** The number of each memory, by path. */
  numbers(): Map<string, number> {
    const { sql, values } = conditionFor(this.#database, this.#filter);
    const all = `SELECT json_group_array(json_array(path, n)) FROM memories CROSS JOIN notes USING (n) WHERE ${sql}`;
    return new Map(this.#database.json<[string, number][]>(all, ...values));
  }

  pinned(): MemoryRow[] {
    return this.#select("notes INDEXED BY pinned_notes", "pinned");
  }

  withText(body: string): MemoryRow[] {
    return this.#select("memories CROSS JOIN notes USING (n)", "textHash = ?", textHashOf(body));
  }

  /** The number and the `files` of each memory that has any. */
  filePatterns(): [n: number, files: string[]][] {
    return this.#database.json(
      "SELECT json_group_array(json_array(n, json(files))) FROM memories WHERE files IS NOT NULL",
    );
  }

  /** A little of every memory of these kinds, latest first. It costs far less than their rows. */
  outlines(kinds: NoteType[]): MemoryOutline[] {
    const { sql, values } = conditionFor(this.#database, this.#filter);
    const packed = this.#database.json<[number, string | null, Day, number][]>(
      `SELECT json_group_array(json_array(n, scope, date, confirmations)) FROM (
        SELECT n, scope, max(changed, coalesce(confirmed, '')) AS date, confirmations
        FROM memories CROSS JOIN notes USING (n) WHERE kind IN (SELECT value FROM json_each(?)) AND ${sql}
        ORDER BY date DESC, modifiedMs DESC)`,
      JSON.stringify(kinds),
      ...values,
    );
    return packed.map(([n, scope, date, confirmations]) => ({ n, scope: scope ?? undefined, date, confirmations }));
  }

  /** The latest of these kinds first, by the day on which each was last written or confirmed. */
  latest(kinds: NoteType[], limit: number): MemoryRow[] {
    return this.numbered(this.outlines(kinds).slice(0, limit).map(({ n }) => n));
  }

  /** `tables` must bring `notes`. Texts are joined last, so that only the chosen notes' are read. */
  #select(tables: string, condition: string, ...bound: string[]): MemoryRow[] {
    const { sql, values } = conditionFor(this.#database, this.#filter);
    const packed = this.#database.json<PackedMemory[]>(
      `WITH chosen AS MATERIALIZED (SELECT n FROM ${tables} WHERE ${condition} AND ${sql})
      SELECT json_group_array(${PACKED_MEMORY})
      FROM chosen CROSS JOIN notes USING (n) CROSS JOIN texts USING (n) LEFT JOIN memories USING (n)`,
      ...bound,
      ...values,
    );
    return packed.map(toMemory);
  }
}
