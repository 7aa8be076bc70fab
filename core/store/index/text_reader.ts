import { foldName } from "../../formats/notes/mod.ts";
import type { Day } from "../../formats/notes/types.ts";
import { type Database, IS_LONG_WORD } from "./_database.ts";
import { propertiesText } from "./_extract.ts";
import { notesNamed } from "./_facts.ts";
import type { NoteTexts } from "./_postings.ts";
import { PostingsCache } from "./_postings_cache.ts";
import { conditionFor, headAt, PACKED_ROW, type PackedRow, selectRows, toRow } from "./_rows.ts";
import { LinkReader } from "./link_reader.ts";
import type { NoteFilter, NoteRow } from "./types.ts";

export interface StoredNote extends NoteTexts {
  /** In words. */
  length: number;
}

/** Offsets are in the body. */
export type StoredHeading = [level: number, text: string, start: number];

export interface StoredBody {
  body: string;
  headings: StoredHeading[];
}

/** Which date of a note: the day that it is about, its `updated`, or its file's time when it has no other. */
export type DateKind = "own" | "updated" | "file";

/** What search reads of the index. Notes go by their numbers, which hold only while the reader does. */
export class TextReader {
  readonly noteCount: number;
  readonly meanLength: number;
  readonly lastNumber: number;
  readonly links: LinkReader;
  readonly #database: Database;
  #cache?: PostingsCache;

  constructor(database: Database) {
    this.#database = database;
    this.links = new LinkReader(database);
    const totals = database.get<{ noteCount: number; meanLength: number; lastNumber: number }>(
      `SELECT notes AS noteCount, max(1.0, length * 1.0 / max(1, notes)) AS meanLength,
        (SELECT coalesce(max(n), 0) FROM notes) AS lastNumber FROM meta`,
    )!;
    this.noteCount = totals.noteCount;
    this.meanLength = totals.meanLength;
    this.lastNumber = totals.lastNumber;
  }

  /** One number for each note that holds the word, to be unpacked by `postingNote`, `postingLength` and `postingCount`. */
  postings(word: string): readonly number[] {
    const sql = "SELECT json_group_array(rowid) FROM postings WHERE postings MATCH ?";
    this.#cache ??= PostingsCache.of(this.#database, this.noteCount);
    return this.#cache.get(word, () => this.#database.json(sql, `"${word}"`));
  }

  /** The vocabulary keeps the words of deleted notes until the next rebuild: only `postings` says which are in use. */
  wordsStarting(prefix: string, maxLength: number): string[] {
    const sql = `SELECT json_group_array(word) FROM vocabulary
      WHERE word >= ? AND word < ? AND length(word) <= ? AND word NOT GLOB '*[_./:-]*'`;
    return this.#database.json(sql, prefix, `${prefix}\u{10ffff}`, maxLength);
  }

  /** The words of seven letters or more that end so. The ending must have four or more. */
  wordsEnding(ending: string): string[] {
    const sql = `SELECT json_group_array(word) FROM vocabulary
      WHERE substr(word, -4) = substr(?1, -4) AND ${IS_LONG_WORD} AND substr(word, -length(?1)) = ?1`;
    return this.#database.json(sql, ending);
  }

  /** Those of the words that are in the vocabulary. */
  knownWords(words: string[]): string[] {
    const sql = "SELECT json_group_array(word) FROM json_each(?) CROSS JOIN vocabulary ON word = value";
    return this.#database.json(sql, JSON.stringify(words));
  }

  /** The notes that pass a filter, unless they are more than `limit`. */
  passingIfFew(filter: NoteFilter, limit: number): number[] | undefined {
    const numbers = this.passing(filter, limit + 1);
    return numbers.length > limit ? undefined : numbers;
  }

  passing(filter: NoteFilter, limit: number = this.noteCount): number[] {
    const { sql, values } = conditionFor(this.#database, filter);
    const query = `SELECT json_group_array(n) FROM (SELECT n FROM notes WHERE ${sql} LIMIT ?)`;
    return this.#database.json(query, ...values, limit);
  }

  /** The notes whose path, or whose file's name, holds this text. */
  withPathPart(part: string, inNameOnly: boolean): number[] {
    const wanted = foldName(part);
    // SQLite knows no case outside ASCII, so it only narrows the paths down.
    const pattern = `%${wanted.normalize("NFD").replace(/[^ -~]+/g, "%")}%`;
    const sql = "SELECT json_group_array(json_array(n, path)) FROM notes WHERE path LIKE ?";
    return this.#database.json<[number, string][]>(sql, pattern)
      .filter(([, path]) => foldName(inNameOnly ? path.slice(path.lastIndexOf("/") + 1) : path).includes(wanted))
      .map(([n]) => n);
  }

  /** The notes with a task that holds this text. Without `isOpen`, a task of any status will do. */
  withTask(part: string, isOpen: boolean | undefined): number[] {
    const status = isOpen === undefined ? "1" : `status ${isOpen ? "=" : "!="} 'open'`;
    const sql = `SELECT json_group_array(DISTINCT n) FROM tasks WHERE instr(folded, ?) AND ${status}`;
    return this.#database.json(sql, foldName(part));
  }

  /** Each date of a note that lies from one day to another. */
  dated(from: Day, to: Day): [n: number, day: Day, kind: DateKind][] {
    const sql = `SELECT json_group_array(json_array(n, day, kind)) FROM (
      SELECT n, day, 'own' AS kind FROM notes WHERE day BETWEEN ?1 AND ?2 UNION ALL
      SELECT n, changed, iif(updated IS NULL, 'file', 'updated') FROM notes
      WHERE changed BETWEEN ?1 AND ?2 AND (updated IS NOT NULL OR day IS NULL))`;
    return this.#database.json(sql, from, to);
  }

  /** Every note's number, newest first. */
  newestFirst(): number[] {
    return this.#database.json(
      "SELECT json_group_array(n) FROM (SELECT n FROM notes ORDER BY changed DESC, modifiedMs DESC)",
    );
  }

  /** Those of `numbers` that pass the filter, in their order, up to `limit`. */
  rows(numbers: number[], filter: NoteFilter, limit: number): [number, NoteRow][] {
    const { sql, values } = conditionFor(this.#database, filter);
    const rows = this.#database.json<[number, PackedRow][]>(
      `SELECT '[' || coalesce(group_concat(packed), '') || ']' FROM (SELECT json_array(n, ${PACKED_ROW}) AS packed
        FROM (SELECT value AS wanted FROM json_each(?)) CROSS JOIN notes ON n = wanted WHERE ${sql} LIMIT ?)`,
      JSON.stringify(numbers),
      ...values,
      limit,
    );
    return rows.map(([n, packed]) => [n, toRow(packed)]);
  }

  numberOf(path: string): number | undefined {
    return this.#database.get<{ n: number }>("SELECT n FROM notes WHERE path = ?", path)?.n;
  }

  row(path: string): NoteRow | undefined {
    return selectRows(this.#database, "WHERE path = ?", path)[0];
  }

  named(name: string): NoteRow[] {
    return notesNamed(this.#database, name);
  }

  texts(n: number): StoredNote {
    return this.#database.get("SELECT length, names, details, body FROM texts WHERE n = ?", n)!;
  }

  /** Undefined when no note has that path. */
  bodyAt(path: string): StoredBody | undefined {
    const sql = "SELECT body, headings FROM notes JOIN texts USING (n) WHERE path = ?";
    const row = this.#database.get<{ body: string; headings: string }>(sql, path);
    return row && { body: row.body, headings: JSON.parse(row.headings) };
  }

  propertiesTextAt(path: string): string {
    return propertiesText(headAt(this.#database, path));
  }
}
