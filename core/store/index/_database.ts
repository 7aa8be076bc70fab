// The index's tables, and a connection to them.
import { DatabaseSync, type SQLInputValue } from "node:sqlite";
import { prepared } from "../../base/database.ts";
import { WORD_SYMBOLS } from "./words.ts";

/** Raise it whenever the tables, the parser or `words` would give other rows for the same files. */
const VERSION = 14;

const CACHE_KIB = 8_000;

const ROWS_PER_STATEMENT = 16;

/** The properties that are neither a number nor a day. A query must say just this to use their index. */
export const IS_UNCOMPARABLE = "form IN ('text', 'ambiguous day')";

/** `n` is a note's number in every table. `files.stamp` is the hash of the file's stats (see `statHashOf`). */
const SCHEMA = `
  CREATE TABLE meta (signature TEXT, generation TEXT, notes INTEGER, length INTEGER);
  CREATE TABLE files (
    folder TEXT, name TEXT, key TEXT NOT NULL, stamp INTEGER NOT NULL, kind TEXT NOT NULL, conflict INTEGER NOT NULL,
    problem TEXT, message TEXT, path TEXT AS (folder || name), PRIMARY KEY (folder, name)
  ) WITHOUT ROWID;
  CREATE INDEX files_by_key ON files (key, kind);
  CREATE INDEX conflict_copies ON files (folder, name) WHERE conflict;
  CREATE TABLE hidden_files (folder TEXT, name TEXT, stamp INTEGER NOT NULL, PRIMARY KEY (folder, name)) WITHOUT ROWID;
  CREATE TABLE notes (
    n INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE, id TEXT, managed INTEGER, type TEXT, title TEXT, scope TEXT,
    origin TEXT, trust TEXT, editedBy TEXT, approvedBy TEXT, influenced INTEGER, private INTEGER, archived INTEGER,
    created TEXT, updated TEXT, validFrom TEXT, validUntil TEXT, ownUntil TEXT, supersededBy TEXT, modifiedMs REAL,
    changed TEXT, openTasks INTEGER, pinned INTEGER, confirmed TEXT, ref TEXT, day TEXT
  );
  CREATE INDEX notes_by_id ON notes (id COLLATE NOCASE) WHERE id IS NOT NULL;
  CREATE INDEX notes_by_type ON notes (type, changed, modifiedMs) WHERE type IS NOT NULL;
  CREATE INDEX notes_by_successor ON notes (supersededBy) WHERE supersededBy IS NOT NULL;
  CREATE INDEX notes_by_scope ON notes (scope) WHERE scope IS NOT NULL;
  CREATE INDEX pinned_notes ON notes (n) WHERE pinned;
  CREATE TABLE labels (n INTEGER, kind TEXT, value TEXT, PRIMARY KEY (n, kind, value)) WITHOUT ROWID;
  CREATE TABLE links (
    n INTEGER, position INTEGER, key TEXT, target TEXT, syntax TEXT, line INTEGER, property TEXT,
    PRIMARY KEY (n, position)
  ) WITHOUT ROWID;
  CREATE INDEX supersessions ON links (key, property) WHERE property IN ('supersedes', 'superseded_by');
  CREATE TABLE facts (
    n INTEGER PRIMARY KEY, subject TEXT, predicate TEXT, object TEXT, subjectKey TEXT, objectKey TEXT
  );
  CREATE INDEX facts_by_subject ON facts (subjectKey);
  CREATE INDEX facts_by_object ON facts (objectKey);
  CREATE TABLE properties (n INTEGER, key TEXT, text TEXT, value, form TEXT, PRIMARY KEY (n, key, text)) WITHOUT ROWID;
  CREATE INDEX uncomparable_values ON properties (key, form) WHERE ${IS_UNCOMPARABLE};
  CREATE TABLE tasks (
    n INTEGER, position INTEGER, line INTEGER, mark TEXT, status TEXT, text TEXT, folded TEXT, due TEXT, tags TEXT,
    PRIMARY KEY (n, position)
  ) WITHOUT ROWID;
  CREATE TABLE texts (
    n INTEGER PRIMARY KEY, length INTEGER, head TEXT, names TEXT, details TEXT, headings TEXT, body TEXT
  );
  CREATE TABLE memories (
    n INTEGER PRIMARY KEY, kind TEXT, length INTEGER, terms TEXT, textHash TEXT, confirmations INTEGER, files TEXT,
    branch TEXT
  );
  CREATE INDEX memories_by_kind ON memories (kind, length);
  CREATE INDEX memories_by_text ON memories (textHash);
  CREATE INDEX memories_with_files ON memories (n) WHERE files IS NOT NULL;
  CREATE TABLE memory_terms (term TEXT, n INTEGER, count INTEGER, length INTEGER, PRIMARY KEY (term, n)) WITHOUT ROWID;
  CREATE TABLE vocabulary (word TEXT PRIMARY KEY) WITHOUT ROWID;
  CREATE VIRTUAL TABLE postings USING fts5(
    words, content='', detail=none, columnsize=0, tokenize="ascii tokenchars '${WORD_SYMBOLS}'"
  );
  INSERT INTO postings (postings, rank) VALUES ('hashsize', 8000000), ('automerge', 8);
`;

/** SQL for a name without its spaces, hyphens and underscores. */
export function withoutSeparators(sql: string): string {
  return `replace(replace(replace(${sql}, ' ', ''), '-', ''), '_', '')`;
}

/** The words that may be compounds. A query must say just this to use their index. */
export const IS_LONG_WORD = "length(word) >= 7 AND word NOT GLOB '*[^a-z]*'";

/** Made once the first rows are all in: sorting them once costs less than keeping them sorted. */
const LATE_INDEXES = `
  CREATE INDEX IF NOT EXISTS links_by_key ON links (key);
  CREATE INDEX IF NOT EXISTS files_by_letters ON files (${withoutSeparators("key")});
  CREATE INDEX IF NOT EXISTS canvases ON files (kind) WHERE name GLOB '*.canvas';
  CREATE INDEX IF NOT EXISTS labels_by_value ON labels (kind, value);
  CREATE INDEX IF NOT EXISTS properties_by_value ON properties (key, value, text);
  CREATE INDEX IF NOT EXISTS words_by_ending ON vocabulary (substr(word, -4)) WHERE ${IS_LONG_WORD};
  CREATE INDEX IF NOT EXISTS notes_by_day ON notes (day) WHERE day IS NOT NULL;
  CREATE INDEX IF NOT EXISTS archived_notes ON notes (n) WHERE archived;
  CREATE INDEX IF NOT EXISTS notes_by_ref ON notes (ref);
  CREATE INDEX IF NOT EXISTS notes_by_age ON notes (changed, modifiedMs);
`;

const TABLES = [...SCHEMA.matchAll(/TABLE (\w+)/g)].map((match) => match[1]);

/** The runtime counts, since its Unicode tables decide what a word is. */
function signatureFor(scope: string): string {
  return `${VERSION} ${Deno.version.v8} ${scope}`;
}

/** A connection that prepares each statement once. */
export class Database {
  readonly #connection: DatabaseSync;

  constructor(file: string) {
    this.#connection = new DatabaseSync(file);
    try {
      // The index is disposable, so no write waits for the disk; damage is met by a rebuild.
      this.#connection.exec(`PRAGMA busy_timeout = 50; PRAGMA page_size = 16384; PRAGMA journal_mode = WAL;
        PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 1000;
        PRAGMA cache_size = -${CACHE_KIB}; PRAGMA temp_store = MEMORY; PRAGMA journal_size_limit = 24000000`);
    } catch (error) {
      this.close();
      throw error;
    }
  }

  all<Row>(sql: string, ...values: SQLInputValue[]): Row[] {
    return prepared(this.#connection, sql).all(...values) as Row[];
  }

  get<Row>(sql: string, ...values: SQLInputValue[]): Row | undefined {
    return prepared(this.#connection, sql).get(...values) as Row | undefined;
  }

  /** The value of a query that selects one JSON text: by far the quickest way to move many rows. */
  json<Value>(sql: string, ...values: SQLInputValue[]): Value {
    const row = this.get<Record<string, string>>(sql, ...values)!;
    return JSON.parse(Object.values(row)[0]);
  }

  run(sql: string, ...values: SQLInputValue[]): void {
    prepared(this.#connection, sql).run(...values);
  }

  /** Many rows to a statement: a call into SQLite costs more than a small row does. */
  insertAll(table: string, rows: SQLInputValue[][]): void {
    if (rows.length === 0) return;
    const placeholders = `(${rows[0].map(() => "?").join()})`;
    // A statement that could fail alone would first make FTS5 write out all the words that it has gathered.
    const insertOne = `INSERT OR ROLLBACK INTO ${table} VALUES ${placeholders}`;
    const insertMany = insertOne + `,${placeholders}`.repeat(ROWS_PER_STATEMENT - 1);
    const noValues: SQLInputValue[] = [];
    let at = 0;
    for (; at + ROWS_PER_STATEMENT <= rows.length; at += ROWS_PER_STATEMENT) {
      // `concat` is much quicker than `flat`.
      const values = noValues.concat(...rows.slice(at, at + ROWS_PER_STATEMENT));
      this.run(insertMany, ...values);
    }
    for (; at < rows.length; at++) this.run(insertOne, ...rows[at]);
  }

  transaction<Result>(mode: "DEFERRED" | "IMMEDIATE", work: () => Result): Result {
    if (this.#connection.isTransaction) return work();
    this.run(`BEGIN ${mode}`);
    try {
      const result = work();
      this.run("COMMIT");
      return result;
    } finally {
      if (this.#connection.isTransaction) this.#connection.exec("ROLLBACK");
    }
  }

  /** Empties the tables unless they were made by this version for this scope. Returns their generation. */
  ensureSchema(scope: string): string {
    const signature = signatureFor(scope);
    const generation = this.#generation(signature);
    if (generation !== undefined) return generation;
    // Another process may have made the tables while this one waited for the lock.
    return this.transaction("IMMEDIATE", () => this.#generation(signature) ?? this.reset(scope));
  }

  /** Empties the tables. Returns their new generation: a random id by which other processes notice the reset. */
  reset(scope: string): string {
    const generation = crypto.randomUUID();
    this.transaction("IMMEDIATE", () => {
      this.#connection.exec(TABLES.map((table) => `DROP TABLE IF EXISTS ${table};`).join("") + SCHEMA);
      this.run("INSERT INTO meta VALUES (?, ?, 0, 0)", signatureFor(scope), generation);
    });
    return generation;
  }

  /** Undefined unless this version has filled the tables for this scope. */
  revision(scope: string): string | undefined {
    const generation = this.#generation(signatureFor(scope));
    // The late indexes come once the first rows are all in.
    const isFilled = generation && this.get("SELECT 1 FROM sqlite_schema WHERE name = 'notes_by_age'");
    return isFilled ? `${generation} ${this.changes()}` : undefined;
  }

  /** Differs once this connection or any other has changed a row. It means nothing to another connection. */
  changes(): string {
    const sql = "SELECT data_version || ' ' || total_changes() AS changes FROM pragma_data_version";
    return this.get<{ changes: string }>(sql)!.changes;
  }

  scaleCache(factor: number): void {
    this.#connection.exec(`PRAGMA cache_size = -${CACHE_KIB * factor}`);
  }

  addLateIndexes(): void {
    this.#connection.exec(LATE_INDEXES);
  }

  close(): void {
    this.#connection.close();
  }

  #generation(signature: string): string | undefined {
    if (!this.get("SELECT 1 FROM sqlite_schema WHERE name = 'meta'")) return undefined;
    return this.get<{ generation: string }>("SELECT generation FROM meta WHERE signature = ?", signature)?.generation;
  }
}
