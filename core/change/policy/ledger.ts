import type { DatabaseSync } from "node:sqlite";
import { withDatabase } from "../../base/database.ts";
import { statOf } from "../../base/files.ts";
import type { Brain } from "../../store/brain/brain.ts";

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS influences (holder TEXT, path TEXT, at INTEGER, PRIMARY KEY (holder, path));
  CREATE TABLE IF NOT EXISTS spent_tokens (nonce TEXT PRIMARY KEY, expires INTEGER);
  CREATE TABLE IF NOT EXISTS requests (nonce TEXT PRIMARY KEY, expires INTEGER, client TEXT, question TEXT, answer TEXT);
  CREATE TABLE IF NOT EXISTS reviewed (op TEXT PRIMARY KEY);
  CREATE TABLE IF NOT EXISTS sessions (handle TEXT PRIMARY KEY, scope TEXT, branch TEXT, at INTEGER);
  CREATE INDEX IF NOT EXISTS sessions_by_time ON sessions (at);
`;

const ledgerPath = (brain: Brain): string => `${brain.stateDir}/ledger.db`;

/** What this machine remembers between processes about tokens, approvals, reviews and what agents have read. */
export function withLedger<Value>(brain: Brain, work: (ledger: DatabaseSync) => Value): Value {
  return withDatabase(ledgerPath(brain), SCHEMA, work);
}

export function hasLedger(brain: Brain): boolean {
  return statOf(ledgerPath(brain)) !== undefined;
}
