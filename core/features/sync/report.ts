import { readText, replaceFile, statOf } from "../../base/files.ts";
import type { ProblemCode } from "../../base/problem.ts";
import type { Brain } from "../../store/brain/brain.ts";

export type SyncStatus = "ok" | "busy" | "blocked" | "offline" | "error";

export interface Conflict {
  path: string;
  /** Where the text that gave way was kept. */
  copy: string;
}

/** What a sync has done so far. A failure keeps what came before it. */
export interface Tally {
  /** Files that were changed outside cabecao, and are now committed. */
  committed: number;
  /** Commits taken from the remote, and given to it. */
  pulled: number;
  pushed: number;
  conflicts: Conflict[];
  warnings: string[];
  restore_tag?: string;
}

export interface SyncResult extends Tally {
  status: SyncStatus;
  message: string;
  code?: ProblemCode;
  next_step?: string;
  remote: string | null;
  secrets: { path: string; line: number; column: number; rule: string; commit?: string }[];
  truncated?: boolean;
}

/** This machine's note of its last sync. Losing it costs one catalog run. */
export interface LastSync {
  time: string;
  status: SyncStatus;
  message: string;
  next_step?: string;
  /** The commit at which the catalog and the log were last found up to date. */
  catalogued?: string;
}

const LOG_BYTES = 1024 * 1024;

export function readLastSync(brain: Brain): LastSync | undefined {
  try {
    return JSON.parse(readText(`${brain.stateDir}/sync.json`) ?? "") ?? undefined;
  } catch {
    return undefined;
  }
}

export async function writeLastSync(brain: Brain, result: SyncResult, catalogued: string | undefined): Promise<void> {
  const { status, message, next_step } = result;
  const last: LastSync = { time: brain.now().toISOString(), status, message, next_step, catalogued };
  // On a full disk the result itself must still reach the caller.
  await replaceFile(`${brain.stateDir}/sync.json`, JSON.stringify(last) + "\n").catch(() => {});
}

export const syncLogPath = (brain: Brain): string => `${brain.stateDir}/sync.log`;

/** One JSON line for each sync that nobody watches. */
export function appendSyncLog(brain: Brain, outcome: object): void {
  const path = syncLogPath(brain);
  if ((statOf(path)?.size ?? 0) > LOG_BYTES) Deno.renameSync(path, `${path}.1`);
  const line = JSON.stringify(
    { time: brain.now().toISOString(), ...outcome },
    (key, value) => key === "data_notice" ? undefined : value,
  );
  Deno.writeTextFileSync(path, `${line}\n`, { append: true, mode: 0o600 });
}
