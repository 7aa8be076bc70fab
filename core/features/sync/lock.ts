// The lock that lets one sync run at a time, and the clean-up after a sync that was killed.
import { namesIn, removeAll, sleep, statOf, unlessMissing } from "../../base/files.ts";
import { gitDirsOf } from "../../base/git/git_dir.ts";
import { removeDeadLocks } from "../../change/write/writer.ts";
import { JOURNAL_DIR } from "../../formats/paths/layout.ts";
import type { Brain } from "../../store/brain/brain.ts";

const LOCK_POLL_MS = 50;

function lockFilesUnder(folder: string): string[] {
  const entries = unlessMissing(() => [...Deno.readDirSync(folder)]) ?? [];
  return entries.flatMap(({ name, isDirectory }) => {
    const path = `${folder}/${name}`;
    if (isDirectory) return lockFilesUnder(path);
    return name.endsWith(".lock") ? [path] : [];
  });
}

/** The lock files that git has on refs and settings right now. */
export function refLocks(root: string): string[] {
  const { common } = gitDirsOf(root);
  const named = ["config", "packed-refs", "shallow", "reftable/tables.list"].map((name) => `${common}/${name}.lock`);
  return [...named.filter(statOf), ...lockFilesUnder(`${common}/refs`)];
}

/** Commits and files move through the write journal, so these are all that a sync by itself can leave. */
async function clearLeftovers(brain: Brain): Promise<void> {
  await removeDeadLocks(refLocks(brain.root));
  for (const name of namesIn(brain.stateDir)) {
    if (/^sync\.json\..*\.tmp$/.test(name)) removeAll(`${brain.stateDir}/${name}`);
  }
}

/**
 * Runs `work` as the brain's only sync, after cleaning up what a killed one left. Undefined when another still runs after
 * `waitMs`. The kernel lets go of the lock when a process dies.
 */
export async function withSyncLock<Value>(
  brain: Brain,
  waitMs: number,
  work: () => Promise<Value>,
): Promise<Value | undefined> {
  using lock = Deno.openSync(`${brain.stateDir}/syncer`, { write: true, create: true });
  const deadline = Date.now() + waitMs;
  while (!lock.tryLockSync(true)) {
    if (Date.now() >= deadline) return undefined;
    await sleep(LOCK_POLL_MS);
  }
  // The entry exists for as long as a sync runs, so finding one means that the last sync was killed.
  const journalEntry = `${brain.stateDir}/${JOURNAL_DIR}/sync`;
  if (statOf(journalEntry)) await clearLeftovers(brain);
  Deno.mkdirSync(journalEntry, { recursive: true });
  try {
    return await work();
  } finally {
    removeAll(journalEntry);
  }
}
