import type { Brain } from "../brain/brain.ts";
import { JOURNAL_DIR } from "../brain/layout.ts";
import { namesIn, removeAll, sleep, statOf, unlessMissing } from "../files.ts";
import { gitDirsOf } from "../git/git_dir.ts";
import { removeDeadLocks } from "../write/writer.ts";

function lockFilesUnder(folder: string): string[] {
  return (unlessMissing(() => [...Deno.readDirSync(folder)]) ?? []).flatMap(({ name, isDirectory }) =>
    isDirectory ? lockFilesUnder(`${folder}/${name}`) : name.endsWith(".lock") ? [`${folder}/${name}`] : []
  );
}

/** Commits and files move through the write journal. A sync by itself can only leave locks on refs and settings. */
async function clearLeftovers(brain: Brain): Promise<void> {
  const { common } = gitDirsOf(brain.root);
  const named = ["config", "packed-refs", "shallow", "reftable/tables.list"].map((name) => `${common}/${name}.lock`);
  await removeDeadLocks([...named, ...lockFilesUnder(`${common}/refs`)]);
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
