import { type ProblemCode, toProblem } from "../../base/problem.ts";
import { plural } from "../../base/style.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { displayUrl } from "../remote/remote.ts";
import { visibleResult } from "./_hidden_names.ts";
import { type Overrides, SyncRun } from "./_run.ts";
import { withSyncLock } from "./lock.ts";
import { type SyncResult, type SyncStatus, writeLastSync } from "./report.ts";

export type { SyncResult, SyncStatus };

export interface SyncOptions extends Overrides {
  /** How long to wait for a sync that is already running, before answering `busy`. */
  waitMs?: number;
}

const DEFAULT_WAIT_MS = 1_000;
const MAX_LISTED = 25;

function successMessage({ remote, progress: { committed, pulled, pushed } }: SyncRun): string {
  const done: string[] = [];
  if (committed > 0) done.push(`committed ${plural(committed, "changed file")}`);
  if (pulled > 0) done.push(`pulled ${plural(pulled, "commit")}`);
  if (pushed > 0) done.push(`pushed ${plural(pushed, "commit")}`);
  const message = done.length > 0 ? `Synced: ${done.join(", ")}.` : "Already up to date.";
  return remote ? message : `${message} There is no remote, so the brain is on this machine only.`;
}

function resultOf(run: SyncRun, status: SyncStatus, message: string): SyncResult {
  const { conflicts } = run.progress;
  const warnings = [...new Set(run.progress.warnings)];
  const result: SyncResult = {
    status,
    message,
    remote: run.remote ? displayUrl(run.remote.url) : null,
    ...run.progress,
    conflicts: conflicts.slice(0, MAX_LISTED),
    warnings: warnings.slice(0, MAX_LISTED),
    secrets: [],
  };
  if (conflicts.length > 0) result.next_step = "The user can go through every conflict copy with `cabecao resolve`.";
  if (conflicts.length > MAX_LISTED || warnings.length > MAX_LISTED) result.truncated = true;
  return result;
}

function statusOfFailure(code: ProblemCode): SyncStatus {
  if (code === "secret_detected" || code === "human_only") return "blocked";
  if (code === "unavailable") return "offline";
  return "error";
}

function failedResult(run: SyncRun, error: unknown): SyncResult {
  const { code, message, nextStep, details } = toProblem(error);
  return { ...resultOf(run, statusOfFailure(code), message), code, next_step: nextStep, ...details };
}

async function runAndRecord(brain: Brain, run: SyncRun): Promise<SyncResult> {
  let result: SyncResult;
  try {
    await run.run();
    result = resultOf(run, "ok", successMessage(run));
  } catch (error) {
    result = failedResult(run, error);
  }
  await writeLastSync(brain, result, run.catalogued);
  return result;
}

/** Commits, fetches, merges and pushes. It never throws: a failure is a status, and local commits stay. */
export async function syncBrain(
  brain: Brain,
  { waitMs = DEFAULT_WAIT_MS, ...overrides }: SyncOptions = {},
): Promise<SyncResult> {
  const run = new SyncRun(brain, overrides);
  try {
    const result = await withSyncLock(brain, waitMs, () => runAndRecord(brain, run));
    return await visibleResult(brain, result ?? resultOf(run, "busy", "Another sync of this brain is running."));
  } catch (error) {
    return failedResult(run, error);
  }
}
