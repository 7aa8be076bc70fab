import { DatabaseSync } from "node:sqlite";
import { removeAll } from "./files.ts";

export function isCorruption(error: unknown): boolean {
  return error instanceof Error && /malformed|not a database|no such table/i.test(error.message);
}

export function deleteDatabase(path: string): void {
  for (const ending of ["", "-wal", "-shm", "-journal"]) removeAll(path + ending);
}

/** Opens one of this machine's small databases. `schema` must be safe to run again. A corrupt file is started anew. */
export function openDatabase(path: string, schema: string, retry = true): DatabaseSync {
  const database = new DatabaseSync(path);
  try {
    database.exec(`PRAGMA busy_timeout = 30000; PRAGMA synchronous = OFF; PRAGMA temp_store = MEMORY; ${schema}`);
    return database;
  } catch (error) {
    database.close();
    if (!retry || !isCorruption(error)) throw error;
    deleteDatabase(path);
    return openDatabase(path, schema, false);
  }
}
