// What a sync reports, and the files in which this machine remembers it.
import { replaceFile } from "../../base/disk.ts";
import { readText } from "../../base/files.ts";
import type { ProblemCode } from "../../base/problem.ts";
import { rotateIfFull } from "../../base/rotate.ts";
import { warn } from "../../base/warn.ts";
import type { Brain } from "../../store/brain/brain.ts";

export type SyncStatus = "ok" | "busy" | "blocked" | "offline" | "error";

export interface Conflict {
  path: string;
  /** The conflict copy, which holds the version that lost the path. */
  copy: string;
}

/** What a sync has done so far. A failure keeps what came before it. */
export interface SyncProgress {
  /** Files that were changed outside cabecao, and are now committed. */
  committed: number;
  /** Commits taken from the remote. */
  pulled: number;
  /** Commits sent to the remote. */
  pushed: number;
  conflicts: Conflict[];
  warnings: string[];
  restore_tag?: string;
}

export interface SyncResult extends SyncProgress {
  status: SyncStatus;
  message: string;
  code?: ProblemCode;
  next_step?: string;
  remote: string | null;
  secrets: { path: string; line: number; column: number; rule: string; commit?: string }[];
  truncated?: boolean;
}

/** This machine's record of its last sync. Losing it costs one catalog run. */
export interface LastSync {
  time: string;
  status: SyncStatus;
  message: string;
  next_step?: string;
  /** How many syncs in a row have failed, and when the first of them did. */
  failures?: number;
  failingSince?: string;
  /** The commit at which the catalog and the log were last found up to date. */
  catalogued?: string;
}

const MAX_LOG_BYTES = 1024 * 1024;

function lastSyncPath(brain: Brain): string {
  return `${brain.stateDir}/sync.json`;
}

export function readLastSync(brain: Brain): LastSync | undefined {
  try {
    const text = readText(lastSyncPath(brain));
    if (text === undefined) return undefined;
    return JSON.parse(text) ?? undefined;
  } catch (error) {
    // A damaged record counts as none, and the next sync replaces it.
    if (!(error instanceof SyntaxError)) warn("The record of the last sync could not be read", error);
    return undefined;
  }
}

export async function writeLastSync(brain: Brain, result: SyncResult, catalogued: string | undefined): Promise<void> {
  const { status, message, next_step } = result;
  const last: LastSync = { time: brain.now().toISOString(), status, message, next_step, catalogued };
  if (status !== "ok") {
    const earlier = readLastSync(brain);
    last.failures = (earlier?.failures ?? 0) + 1;
    last.failingSince = earlier?.failingSince ?? last.time;
  }
  try {
    await replaceFile(lastSyncPath(brain), JSON.stringify(last) + "\n");
  } catch (error) {
    // On a full disk the result itself must still reach the caller.
    warn("The result of this sync could not be recorded", error);
  }
}

export function syncLogPath(brain: Brain): string {
  return `${brain.stateDir}/sync.log`;
}

/** One JSON line for each sync that nobody watches. */
export function appendSyncLog(brain: Brain, outcome: object): void {
  const path = syncLogPath(brain);
  rotateIfFull([path, `${path}.1`], MAX_LOG_BYTES);
  const line = JSON.stringify(
    { time: brain.now().toISOString(), ...outcome },
    (key, value) => key === "data_notice" ? undefined : value,
  );
  Deno.writeTextFileSync(path, `${line}\n`, { append: true, mode: 0o600 });
}
