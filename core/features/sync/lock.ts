import { namesIn, removeAll, sleep, statOf, unlessMissing } from "../../base/files.ts";
import { gitDirsOf } from "../../base/git/git_dir.ts";
import { removeDeadLocks } from "../../change/write/writer.ts";
import { JOURNAL_DIR } from "../../formats/paths/layout.ts";
import type { Brain } from "../../store/brain/brain.ts";

function lockFilesUnder(folder: string): string[] {
  return (unlessMissing(() => [...Deno.readDirSync(folder)]) ?? []).flatMap(({ name, isDirectory }) =>
    isDirectory ? lockFilesUnder(`${folder}/${name}`) : name.endsWith(".lock") ? [`${folder}/${name}`] : []
  );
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
 * Runs `work` as the brain's only sync, after mending what a killed one left. Undefined when another still runs after
 * `waitMs`. The kernel lets go of the lock when a process dies.
 */
export async function asSyncer<Value>(
  brain: Brain,
  waitMs: number,
  work: () => Promise<Value>,
): Promise<Value | undefined> {
  using lock = Deno.openSync(`${brain.stateDir}/syncer`, { write: true, create: true });
  for (const deadline = Date.now() + waitMs; !lock.tryLockSync(true); await sleep(50)) {
    if (Date.now() >= deadline) return undefined;
  }
  const entry = `${brain.stateDir}/${JOURNAL_DIR}/sync`;
  if (statOf(entry)) await clearLeftovers(brain);
  Deno.mkdirSync(entry, { recursive: true });
  try {
    return await work();
  } finally {
    removeAll(entry);
  }
}
