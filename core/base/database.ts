import { DatabaseSync } from "node:sqlite";
import { removeAll } from "./files.ts";

export function isCorruption(error: unknown): boolean {
  return error instanceof Error && /malformed|not a database|no such table/i.test(error.message);
}

export function deleteDatabase(path: string): void {
  for (const suffix of ["", "-wal", "-shm", "-journal"]) removeAll(path + suffix);
}

function connect(path: string, schema: string): DatabaseSync {
  const database = new DatabaseSync(path);
  try {
    database.exec(`PRAGMA busy_timeout = 30000; PRAGMA synchronous = OFF; PRAGMA temp_store = MEMORY; ${schema}`);
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}

/** Opens one of this machine's small databases. `schema` must be safe to run again. A corrupt file is replaced. */
export function openDatabase(path: string, schema: string): DatabaseSync {
  try {
    return connect(path, schema);
  } catch (error) {
    if (!isCorruption(error)) throw error;
    deleteDatabase(path);
    return connect(path, schema);
  }
}
