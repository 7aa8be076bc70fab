import { type Problem, toProblem } from "../../base/problem.ts";
import { plural } from "../../base/style.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { shownUrl } from "../remote/remote.ts";
import { SyncRun } from "./_run.ts";
import { asSyncer } from "./lock.ts";
import { type SyncResult, type SyncStatus, writeLastSync } from "./report.ts";

export type { SyncResult, SyncStatus };

export interface SyncOptions {
  /** Rewrites unpushed commits that hold a secret. Only the user may ask for it. */
  repair?: boolean;
  /** How long to wait for a sync that is already running, before answering `busy`. */
  waitMs?: number;
}

const MAX_LISTED = 25;

function summary({ remote, tally: { committed, pulled, pushed } }: SyncRun): string {
  const done = [
    committed > 0 && `committed ${plural(committed, "changed file")}`,
    pulled > 0 && `pulled ${plural(pulled, "commit")}`,
    pushed > 0 && `pushed ${plural(pushed, "commit")}`,
  ].filter(Boolean).join(", ");
  const message = done ? `Synced: ${done}.` : "Already up to date.";
  return remote ? message : `${message} There is no remote, so the brain is on this machine only.`;
}

function resultOf(run: SyncRun, status: SyncStatus, message: string): SyncResult {
  const { conflicts } = run.tally;
  const warnings = [...new Set(run.tally.warnings)];
  return {
    status,
    message,
    remote: run.remote ? shownUrl(run.remote.url) : null,
    ...run.tally,
    conflicts: conflicts.slice(0, MAX_LISTED),
    warnings: warnings.slice(0, MAX_LISTED),
    secrets: [],
    ...conflicts.length > 0 &&
      { next_step: "The user can go through every conflict copy with `cabecao resolve`." },
    ...Math.max(conflicts.length, warnings.length) > MAX_LISTED && { truncated: true },
  };
}

function failure(run: SyncRun, { code, message, nextStep, details }: Problem): SyncResult {
  const status = code === "secret_detected" ? "blocked" : code === "unavailable" ? "offline" : "error";
  return { ...resultOf(run, status, message), code, next_step: nextStep, ...details };
}

/** Brings the brain and its remote into step. It never throws: a failure is a status, and local commits stay. */
export async function syncBrain(
  brain: Brain,
  { repair = false, waitMs = 1_000 }: SyncOptions = {},
): Promise<SyncResult> {
  const run = new SyncRun(brain, repair);
  const failed = (error: unknown): SyncResult => failure(run, toProblem(error));
  const result = await asSyncer(brain, waitMs, async () => {
    const result = await run.run().then(() => resultOf(run, "ok", summary(run)), failed);
    await writeLastSync(brain, result, run.catalogued);
    return result;
  }).catch(failed);
  return result ?? resultOf(run, "busy", "Another sync of this brain is running.");
}
