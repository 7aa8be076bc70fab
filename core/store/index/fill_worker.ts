// The thread that writes an empty index's first rows, while the command's own reads and parses the notes.
import { isSqliteError } from "../../base/database.ts";
import { answerCalls } from "../../base/thread.ts";
import type { Batch } from "./_batch.ts";
import { Database } from "./_database.ts";
import { RowWriter } from "./_row_writer.ts";
import { WordCounter } from "./_word_counter.ts";

export interface FillSettings {
  file: string;
  generation: string;
  /** How long a transaction may last. */
  transactionMs: number;
  /** How many times the usual cache the connection gets. */
  cacheScale: number;
}

/** The settings come first. The answer to each call is whether all has gone well so far. */
export type FillCall = { settings: FillSettings } | { batch: Batch } | "finish";

class ConcurrentWriteError extends Error {}

const counter = new WordCounter();
let settings: FillSettings;
let connection: Database | undefined;
/** SQLite's count of other connections' commits, as of the last transaction. */
let lastDataVersion: number | undefined;
let transaction: { writer: RowWriter; timer: ReturnType<typeof setTimeout> } | undefined;

/** The rows were made without a look at the tables, so they hold only while no one else has written there. */
function requireOnlyWriter(database: Database): void {
  const dataVersion = database.json<number>("PRAGMA data_version");
  const stillEmpty = "SELECT 1 FROM meta WHERE generation = ? AND NOT EXISTS (SELECT 1 FROM files)";
  const isFirstTransaction = lastDataVersion === undefined;
  const untouched = isFirstTransaction
    ? database.get(stillEmpty, settings.generation)
    : dataVersion === lastDataVersion;
  if (!untouched) throw new ConcurrentWriteError("Another process is filling the index.");
  lastDataVersion = dataVersion;
}

function begin(database: Database): RowWriter {
  database.run("BEGIN IMMEDIATE");
  requireOnlyWriter(database);
  // By the clock, so that the lock is let go even when no further batch comes.
  const timer = setTimeout(() => whileConnected(commit), settings.transactionMs);
  transaction = { writer: new RowWriter(database, counter), timer };
  return transaction.writer;
}

function write(database: Database, batch: Batch): void {
  const writer = transaction?.writer ?? begin(database);
  writer.add(batch);
}

function commit(database: Database): void {
  if (!transaction) return;
  clearTimeout(transaction.timer);
  transaction.writer.finish();
  database.run("COMMIT");
  transaction = undefined;
}

function connect(): void {
  connection = new Database(settings.file);
  connection.scaleCache(settings.cacheScale);
}

function disconnect(): void {
  connection?.close();
  connection = undefined;
}

/** A failure closes the connection, which undoes the open transaction. */
function attempt(step: () => void): boolean {
  try {
    step();
    return true;
  } catch (error) {
    disconnect();
    // The command's own thread takes over, and can wait for another process or repair the file.
    if (error instanceof ConcurrentWriteError || isSqliteError(error)) return false;
    throw error;
  }
}

/** After one failure, every step fails. */
function whileConnected(step: (database: Database) => void): boolean {
  const database = connection;
  return database !== undefined && attempt(() => step(database));
}

answerCalls((call: FillCall): boolean => {
  if (call === "finish") {
    const committed = whileConnected(commit);
    disconnect();
    return committed;
  }
  if ("batch" in call) return whileConnected((database) => write(database, call.batch));
  settings = call.settings;
  return attempt(connect);
});
