// The thread that writes an empty index's first rows, while the command's own reads and parses the notes.
import { answerCalls } from "../../base/thread.ts";
import type { Bunch } from "./_bunch.ts";
import { Database } from "./_database.ts";
import { RowWriter } from "./_row_writer.ts";
import { WordCounter } from "./_word_counter.ts";

export interface Fill {
  file: string;
  generation: string;
  /** How long a transaction may last, and how many times the usual cache it gets. */
  batchMs: number;
  shares: number;
}

export type FillCall = { fill: Fill } | { bunch: Bunch } | "finish";

const counter = new WordCounter();
let fill: Fill;
let database: Database | undefined;
let version: number | undefined;
let batch: { writer: RowWriter; timer: ReturnType<typeof setTimeout> } | undefined;

/** The rows were made without a look at the tables, so they hold only while no one else has written there. */
function begin(database: Database): RowWriter {
  database.run("BEGIN IMMEDIATE");
  const { data_version: now } = database.get<{ data_version: number }>("PRAGMA data_version")!;
  const empty = "SELECT 1 FROM meta WHERE generation = ? AND NOT EXISTS (SELECT 1 FROM files)";
  if (version === undefined ? !database.get(empty, fill.generation) : now !== version) {
    throw new Error("Another process is filling the index.");
  }
  version = now;
  // By the clock, so that the lock is let go even when no further bunch comes.
  batch = { writer: new RowWriter(database, counter), timer: setTimeout(() => attempt(commit), fill.batchMs) };
  return batch.writer;
}

function commit(database: Database): void {
  if (!batch) return;
  clearTimeout(batch.timer);
  batch.writer.finish();
  database.run("COMMIT");
  batch = undefined;
}

function disconnect(): void {
  database?.close();
  database = undefined;
}

/** After one failure, which undoes the batch, every step fails. */
function attempt(step: (database: Database) => void): boolean {
  try {
    if (database) step(database);
  } catch {
    disconnect();
  }
  return database !== undefined;
}

answerCalls((call: FillCall): boolean => {
  if (call === "finish") {
    const committed = attempt(commit);
    disconnect();
    return committed;
  }
  if ("bunch" in call) return attempt((database) => (batch?.writer ?? begin(database)).add(call.bunch));
  fill = call.fill;
  database = new Database(fill.file);
  return attempt((database) => database.scaleCache(fill.shares));
});
