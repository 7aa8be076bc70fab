import type { Batch } from "./_batch.ts";
import type { Database } from "./_database.ts";
import { splitPath } from "./_paths.ts";
import { type NoteTexts, PostingsWriter } from "./_postings.ts";
import { updateSupersessions } from "./_supersession.ts";
import type { WordCounter } from "./_word_counter.ts";

/** Adds and removes files' rows, for one write transaction. `finish` must come before the commit. */
export class RowWriter {
  readonly #postings: PostingsWriter;

  /** Link keys of the notes whose supersession may have changed. */
  readonly #touchedKeys = new Set<string>();

  constructor(readonly database: Database, counter: WordCounter) {
    this.#postings = new PostingsWriter(database, counter);
  }

  add({ rows, texts, touchedKeys }: Batch): void {
    for (const [table, added] of Object.entries(rows)) this.database.insertAll(table, added);
    const lengths = this.#postings.addAll(texts);
    const textRows = texts.map((text, at) => {
      const { n, head, names, details, headings, body } = text;
      return [n, lengths[at], head, names, details, headings, body];
    });
    this.database.insertAll("texts", textRows);
    for (const key of touchedKeys) this.#touchedKeys.add(key);
  }

  /** The path must be in the index. */
  remove(path: string): void {
    const { database } = this;
    const deleteFile = "DELETE FROM files WHERE folder = ? AND name = ? RETURNING key";
    const file = database.get<{ key: string }>(deleteFile, ...splitPath(path))!;
    this.#touchedKeys.add(file.key);
    const note = database.get<{ n: number }>("DELETE FROM notes WHERE path = ? RETURNING n", path);
    if (note) this.#removeContent(note.n);
  }

  #removeContent(n: number): void {
    const { database } = this;
    const superseded = "SELECT json_group_array(key) FROM links WHERE n = ? AND property = 'supersedes'";
    for (const key of database.json<string[]>(superseded, n)) this.#touchedKeys.add(key);
    database.run(
      "DELETE FROM memory_terms WHERE n = ?1 AND term IN (SELECT value FROM memories, json_each(terms) WHERE n = ?1)",
      n,
    );
    for (const table of ["labels", "links", "facts", "memories", "properties", "tasks"]) {
      database.run(`DELETE FROM ${table} WHERE n = ?`, n);
    }
    const texts = database.get<NoteTexts>("DELETE FROM texts WHERE n = ? RETURNING names, details, body", n)!;
    this.#postings.remove(n, texts);
  }

  finish(): void {
    this.#postings.finish();
    updateSupersessions(this.database, this.#touchedKeys);
  }
}
