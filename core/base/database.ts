import { DatabaseSync, type StatementSync } from "node:sqlite";
import { removeAll } from "./files.ts";
import { errorMessage, Problem } from "./problem.ts";
import { warn } from "./warn.ts";

export function isSqliteError(error: unknown): error is Error {
  return error instanceof Error && "code" in error && error.code === "ERR_SQLITE_ERROR";
}

/** Only what SQLite says of the file itself. A missing table or malformed JSON may as well be a fault in a query. */
export function isCorruption(error: unknown): boolean {
  const aboutTheFile = /image is malformed|malformed database schema|not a database|unsupported file format|corrupt/i;
  return isSqliteError(error) && aboutTheFile.test(error.message);
}

/** Reads the whole file, and changes nothing. */
export function isDamaged(path: string): boolean {
  try {
    using database = new DatabaseSync(path, { readOnly: true, timeout: 5_000 });
    return database.prepare("PRAGMA quick_check(1)").get()?.quick_check !== "ok";
  } catch (error) {
    if (isCorruption(error)) return true;
    throw error;
  }
}

const statements = new WeakMap<DatabaseSync, Map<string, StatementSync>>();

/** Prepares each statement once for a connection. SQLite does it again by itself when a table or a view is made. */
export function prepared(database: DatabaseSync, sql: string): StatementSync {
  const bySql = statements.getOrInsertComputed(database, () => new Map());
  return bySql.getOrInsertComputed(sql, () => database.prepare(sql));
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

/** Runs `attempt`, and once more on a new file when the old one proves damaged. */
function replacingIfDamaged<Value>(path: string, attempt: () => Value): Value {
  try {
    return attempt();
  } catch (error) {
    if (!isCorruption(error)) throw error;
    deleteDatabase(path);
    warn(`${path} was damaged, and has been started afresh`, new Problem("io_failed", errorMessage(error), ""));
    return attempt();
  }
}

/** Opens one of this machine's small databases. `schema` must be safe to run again. A corrupt file is replaced. */
export function openDatabase(path: string, schema: string): DatabaseSync {
  return replacingIfDamaged(path, () => connect(path, schema));
}

/** The same for one piece of work, which may meet damage further in. It then runs again, on an empty database. */
export function withDatabase<Value>(path: string, schema: string, work: (database: DatabaseSync) => Value): Value {
  return replacingIfDamaged(path, () => {
    using database = connect(path, schema);
    return work(database);
  });
}
