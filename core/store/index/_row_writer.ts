import type { Bunch } from "./_bunch.ts";
import type { Database } from "./_database.ts";
import { type NoteTexts, PostingsWriter } from "./_postings.ts";
import { splitPath } from "./_scan.ts";
import { settleSupersessions } from "./_supersession.ts";
import type { WordCounter } from "./_word_counter.ts";

/** Adds and removes files' rows, for one write transaction. `finish` must come before the commit. */
export class RowWriter {
  readonly #postings: PostingsWriter;

  /** Link keys of the notes whose supersession may have changed. */
  readonly #touched = new Set<string>();

  constructor(readonly database: Database, counter: WordCounter) {
    this.#postings = new PostingsWriter(database, counter);
  }

  add({ rows, texts, touched }: Bunch): void {
    for (const [table, added] of Object.entries(rows)) this.database.insertAll(table, added);
    const lengths = this.#postings.addAll(texts);
    this.database.insertAll(
      "texts",
      texts.map((
        { n, head, properties, names, details, headings, body },
        at,
      ) => [n, lengths[at], head, properties, names, details, headings, body]),
    );
    for (const key of touched) this.#touched.add(key);
  }

  remove(path: string): void {
    const { database } = this;
    const sql = "DELETE FROM files WHERE folder = ? AND name = ? RETURNING key";
    this.#touched.add(database.get<{ key: string }>(sql, ...splitPath(path))!.key);
    const n = database.get<{ n: number }>("DELETE FROM notes WHERE path = ? RETURNING n", path)?.n;
    if (n === undefined) return;
    const superseded = "SELECT json_group_array(key) FROM links WHERE n = ? AND property = 'supersedes'";
    for (const key of database.json<string[]>(superseded, n)) this.#touched.add(key);
    for (const table of ["labels", "links", "facts"]) database.run(`DELETE FROM ${table} WHERE n = ?`, n);
    const texts = database.get<NoteTexts>("DELETE FROM texts WHERE n = ? RETURNING names, details, body", n)!;
    this.#postings.remove(n, texts);
  }

  finish(): void {
    this.#postings.finish();
    settleSupersessions(this.database, this.#touched);
  }
}
