import { Problem } from "./problem.ts";

const queues = new Map<string, Promise<unknown>>();

/** Settles when this process's callers of one lock, so far, have all had their turn. */
export function lockQueue(path: string): Promise<unknown> {
  return queues.get(path) ?? Promise.resolve();
}

/**
 * Runs `work` while this process alone holds the file. The kernel releases it when a process dies, so it is never
 * stale. Callers within one process take turns in order. Not re-entrant.
 */
export function withFileLock<Value>(path: string, work: () => Promise<Value>, waitMs = 60_000): Promise<Value> {
  const turn = lockQueue(path).then(async () => {
    using file = Deno.openSync(path, { write: true, create: true });
    if (!file.tryLockSync(true)) await waitForLock(file, waitMs);
    return await work();
  });
  // The caller gets the failure through `turn`. The next in the queue only needs to know that this turn is over.
  queues.set(path, Promise.allSettled([turn]));
  return turn;
}

function lockTimedOut(waitMs: number): Problem {
  return new Problem(
    "locked",
    `Another cabecao process has kept this brain busy for ${waitMs / 1000} seconds. Nothing was changed.`,
    "Try again. If it stays busy, end the stuck process.",
  );
}

function waitForLock(file: Deno.FsFile, waitMs: number): Promise<void> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(lockTimedOut(waitMs)), waitMs);
    file.lock(true).then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
