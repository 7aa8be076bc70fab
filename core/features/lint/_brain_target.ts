import { today } from "../../formats/notes/mod.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { readLog } from "../../store/history/log.ts";
import { USER_CLIENTS } from "../../store/history/trailers.ts";
import type { LintTarget } from "./mod.ts";
import type { Change } from "./types.ts";

/** Straight from git, so that linting a checkout leaves nothing in it. */
async function readChanges({ git }: Brain): Promise<Change[]> {
  const newestFirst = (await readLog(git, ["--grep=^Cabecao-Op: ", "HEAD"])).reverse();
  const undoneOps = new Set<string>();
  return newestFirst.flatMap(({ op, client = "manual", approved, reverts, time, changes }) => {
    if (op === undefined) return [];
    const undone = undoneOps.has(op);
    for (const reverted of undone ? [] : reverts) undoneOps.add(reverted);
    const actor = USER_CLIENTS.includes(client) ? "user" : "agent";
    const date = today(new Date(time * 1000));
    return changes.map(({ path }): Change => ({ path, op, actor, client, approval: approved, date, undone }));
  });
}

export function brainTarget(brain: Brain): LintTarget {
  const { root, config, threads } = brain;
  return { root, config, threads, today: brain.today(), changes: () => readChanges(brain) };
}
