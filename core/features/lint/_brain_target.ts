// What lint needs from a brain, beyond what a plain folder has: its settings and its history.
import { today } from "../../formats/notes/mod.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { readLog } from "../../store/history/log.ts";
import { USER_CLIENTS } from "../../store/history/trailers.ts";
import type { LintTarget } from "./mod.ts";
import type { Change } from "./types.ts";

/** Reads straight from git, so that linting a checkout leaves nothing in it. */
async function readChanges({ git }: Brain): Promise<Change[]> {
  const commits = await readLog(git, ["--grep=^Cabecao-Op: ", "HEAD"]);
  const undoneOps = new Set<string>();
  const result: Change[] = [];
  // Newest first, so that each undo is met before the operations that it took back.
  for (const { op, client = "manual", approved, reverts, time, changes } of commits.reverse()) {
    if (op === undefined) continue;
    const undone = undoneOps.has(op);
    if (!undone) reverts.forEach((reverted) => undoneOps.add(reverted));
    const actor = USER_CLIENTS.includes(client) ? "user" : "agent";
    const date = today(new Date(time * 1000));
    for (const { path } of changes) result.push({ path, op, actor, client, approval: approved, date, undone });
  }
  return result;
}

export function brainTarget(brain: Brain): LintTarget {
  const { root, config, threads } = brain;
  return { root, config, threads, today: brain.today(), changes: () => readChanges(brain) };
}
