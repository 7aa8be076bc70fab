import type { Database } from "./_database.ts";
import { notesNamed } from "./_facts.ts";
import type { NoteTexts } from "./_postings.ts";
import { conditionFor, PACKED_ROW, type PackedRow, selectRows, toRow } from "./_rows.ts";
import type { NoteFilter, NoteRow } from "./types.ts";

export interface StoredNote extends NoteTexts {
  /** In words. */
  length: number;
}

/** Offsets are in the body. */
export type StoredHeading = [level: number, text: string, start: number];

/** What search reads of the index. Notes go by their numbers, which hold only while the reader does. */
export class TextReader {
  readonly noteCount: number;
  readonly meanLength: number;
  readonly lastNumber: number;
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
    const totals = database.get<{ noteCount: number; meanLength: number; lastNumber: number }>(
      `SELECT notes AS noteCount, max(1.0, length * 1.0 / max(1, notes)) AS meanLength,
        (SELECT coalesce(max(n), 0) FROM notes) AS lastNumber FROM meta`,
    )!;
    this.noteCount = totals.noteCount;
    this.meanLength = totals.meanLength;
    this.lastNumber = totals.lastNumber;
  }

  /** One number for each note that holds the word, to be unpacked by `postingNote`, `postingLength` and `postingCount`. */
  postings(word: string): number[] {
    return this.#database.json("SELECT json_group_array(rowid) FROM postings WHERE postings MATCH ?", `"${word}"`);
  }

  /** The vocabulary keeps the words of deleted notes until the next rebuild: only `postings` says which are in use. */
  wordsStarting(prefix: string, maxLength: number): string[] {
    const sql = `SELECT json_group_array(word) FROM vocabulary
      WHERE word >= ? AND word < ? AND length(word) <= ? AND word NOT GLOB '*[_./:-]*'`;
    return this.#database.json(sql, prefix, `${prefix}\u{10ffff}`, maxLength);
  }

  /** Those of the words that are in the vocabulary. */
  knownWords(words: string[]): string[] {
    const sql = "SELECT json_group_array(word) FROM json_each(?) CROSS JOIN vocabulary ON word = value";
    return this.#database.json(sql, JSON.stringify(words));
  }

  /** The notes that pass a filter, unless they are more than `limit`. */
  passingIfFew(filter: NoteFilter, limit: number): number[] | undefined {
    const { sql, values } = conditionFor(this.#database, filter);
    const query = `SELECT json_group_array(n) FROM (SELECT n FROM notes WHERE ${sql} LIMIT ?)`;
    const numbers = this.#database.json<number[]>(query, ...values, limit + 1);
    return numbers.length > limit ? undefined : numbers;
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

  headings(n: number): StoredHeading[] {
    return this.#database.json("SELECT headings FROM texts WHERE n = ?", n);
  }
}
