import type { DatabaseSync, SQLInputValue } from "node:sqlite";
import { openDatabase, prepared } from "../../base/database.ts";
import { statOf } from "../../base/files.ts";
import type { Vector } from "./vectors.ts";

export const STORE_FILE = "vectors.db";

/** `outlines.stamp` is the hash of the stats of the note's file. */
const SCHEMA = `
  PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
  CREATE TABLE IF NOT EXISTS vectors (
    id INTEGER PRIMARY KEY AUTOINCREMENT, model TEXT, key TEXT, segment TEXT, vector BLOB, UNIQUE (model, key)
  );
  CREATE TABLE IF NOT EXISTS segments (path TEXT PRIMARY KEY) WITHOUT ROWID;
  CREATE TABLE IF NOT EXISTS outlines (path TEXT PRIMARY KEY, stamp INTEGER, passages TEXT) WITHOUT ROWID;
`;

export interface StoredVector {
  /** The hash of the passage's text. */
  key: string;
  vector: Vector;
  /** The file of the vectors' branch that was last seen to hold it. */
  segment?: string | null;
}

/** A note's passages, without their text, as of one state of its file. */
export interface Outline {
  statHash: number | null;
  passages: [start: number, key: string][];
}

/** This machine's vectors, by model fingerprint and passage. Disposable: the branch or the model gives them again. */
export class VectorStore {
  readonly #database: DatabaseSync;
  readonly #file: string;
  readonly #inode?: number | null;

  constructor(stateDir: string) {
    this.#file = `${stateDir}/${STORE_FILE}`;
    this.#database = openDatabase(this.#file, SCHEMA);
    this.#inode = statOf(this.#file)?.ino;
  }

  /** True once its file has been deleted under it. */
  get isDetached(): boolean {
    return statOf(this.#file)?.ino !== this.#inode;
  }

  /** Those of a model that were stored after the one with this id, and the id to ask with next time. */
  vectorsAfter(model: string, lastId: number): { vectors: StoredVector[]; lastId: number } {
    // The plus keeps SQLite on the range of ids, which is mostly short.
    const sql = "SELECT id, key, segment, vector FROM vectors WHERE id > ? AND +model = ?";
    const rows = this.#query<Omit<StoredVector, "vector"> & { id: number; vector: Uint8Array }>(sql, lastId, model);
    const vectors = rows.map(({ key, segment, vector }) => {
      return { key, segment, vector: new Int8Array(vector.buffer, vector.byteOffset, vector.length) };
    });
    return { vectors, lastId: rows.at(-1)?.id ?? lastId };
  }

  vectorsOf(model: string): StoredVector[] {
    return this.vectorsAfter(model, 0).vectors;
  }

  /** For each of a model's keys, its segment. */
  segmentsByKey(model: string): Map<string, string | null> {
    const sql = "SELECT json_group_array(json_array(key, segment)) AS pairs FROM vectors WHERE model = ?";
    return this.#queryMap(sql, model);
  }

  /** How many vectors there are, of all models. */
  total(): number {
    return this.counts().values().reduce((sum, count) => sum + count, 0);
  }

  /** How many vectors each model has. */
  counts(): Map<string, number> {
    const rows = this.#query<{ model: string; count: number }>(
      "SELECT model, count(*) AS count FROM vectors GROUP BY model",
    );
    return new Map(rows.map(({ model, count }) => [model, count]));
  }

  put(model: string, vectors: StoredVector[], segment: string | null = null): void {
    this.#transaction(() => {
      for (const { key, vector } of vectors) {
        const bytes = new Uint8Array(vector.buffer, vector.byteOffset, vector.length);
        this.#query("INSERT OR REPLACE INTO vectors VALUES (NULL, ?, ?, ?, ?)", model, key, segment, bytes);
      }
      if (segment) this.#query("INSERT OR IGNORE INTO segments VALUES (?)", segment);
    });
  }

  /** The segments that have been read. */
  segments(): Set<string> {
    return new Set(this.#query<{ path: string }>("SELECT path FROM segments").map(({ path }) => path));
  }

  /** A segment that leaves the branch may come back under the same name, and must then be read again. */
  forgetSegmentsExcept(paths: string[]): void {
    this.#query("DELETE FROM segments WHERE path NOT IN (SELECT value FROM json_each(?))", JSON.stringify(paths));
  }

  /** Drops every vector but these, and gives back the space. */
  keepOnly(model: string, keys: Iterable<string>): void {
    const sql = "DELETE FROM vectors WHERE model != ? OR key NOT IN (SELECT value FROM json_each(?))";
    this.#query(sql, model, JSON.stringify([...keys]));
    this.#database.exec("PRAGMA incremental_vacuum");
  }

  outlines(): Map<string, Outline> {
    const sql = `SELECT json_group_array(json_array(path, json_object('statHash', stamp, 'passages', json(passages))))
      AS pairs FROM outlines`;
    return this.#queryMap(sql);
  }

  /** A path with no outline is removed. */
  saveOutlines(changes: [string, Outline | undefined][]): void {
    if (changes.length === 0) return;
    this.#transaction(() => {
      for (const [path, outline] of changes) {
        if (outline) {
          this.#query(
            "REPLACE INTO outlines VALUES (?, ?, ?)",
            path,
            outline.statHash,
            JSON.stringify(outline.passages),
          );
        } else {
          this.#query("DELETE FROM outlines WHERE path = ?", path);
        }
      }
    });
  }

  #query<Row>(sql: string, ...values: SQLInputValue[]): Row[] {
    return prepared(this.#database, sql).all(...values) as Row[];
  }

  /** For a query that selects its keys and values as one JSON text named `pairs`, the quickest way to move many rows. */
  #queryMap<Value>(sql: string, ...values: SQLInputValue[]): Map<string, Value> {
    const [{ pairs }] = this.#query<{ pairs: string }>(sql, ...values);
    return new Map(JSON.parse(pairs));
  }

  #transaction(work: () => void): void {
    this.#database.exec("BEGIN IMMEDIATE");
    try {
      work();
      this.#database.exec("COMMIT");
    } finally {
      if (this.#database.isTransaction) this.#database.exec("ROLLBACK");
    }
  }

  [Symbol.dispose](): void {
    this.#database.close();
  }
}
