// What lint needs from a brain, beyond what a plain folder has: its settings and its history.
import { statOf } from "../../base/files.ts";
import { today } from "../../formats/notes/mod.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { readLog } from "../../store/history/log.ts";
import { USER_CLIENTS } from "../../store/history/trailers.ts";
import type { LintTarget } from "./mod.ts";
import type { Change, Rename } from "./types.ts";

/** Reads straight from git, so that linting a checkout leaves nothing in it. */
async function readChanges(brain: Brain): Promise<Change[]> {
  const { git, root, hiding } = brain;
  // A file that is gone may have been renamed to a hidden one.
  const isVisible = (path: string): boolean => hiding.isEmpty || (!!statOf(`${root}/${path}`) && !hiding.hides(path));
  const visible = new Map<string, boolean>();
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
    for (const { path } of changes) {
      if (!visible.getOrInsertComputed(path, isVisible)) continue;
      result.push({ path, op, actor, client, approval: approved, date, undone });
    }
  }
  return result;
}

/** Oldest first, whoever made them. */
async function readRenames(brain: Brain): Promise<Rename[]> {
  const history = await brain.history();
  const changes = [...history.entries()].reverse().flatMap((entry) => history.changesOf(entry));
  return changes.flatMap(({ from, path }) => from === undefined ? [] : [{ from, to: path }]);
}

export function brainTarget(brain: Brain): LintTarget {
  const { root, config, threads, hiding } = brain;
  const hides = (path: string): boolean => hiding.hides(path);
  return {
    root,
    config,
    threads,
    hides,
    today: brain.today(),
    changes: () => readChanges(brain),
    renames: () => readRenames(brain),
  };
}
