import { Problem } from "../../base/problem.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { byAgent, type Entry, type History } from "../../store/history/history.ts";
import { type EntrySummary, summarizeEntry } from "../../store/history/summary.ts";
import type { Context } from "../context.ts";
import type { Change, Plan } from "../plan.ts";
import { withMarksOfRedoneText } from "./_redo.ts";
import { withoutSpentMarks } from "./_spent_marks.ts";
import { revertChanges } from "./revert.ts";

export interface Undone {
  reverted: string[];
  undone: Pick<EntrySummary, "op" | "actor" | "summary">[];
}

/** What a bare undo and a session's undo reach: not edits by hand, not other undos, and nothing already taken back. */
export function stands(history: History, entry: Entry): boolean {
  return entry.client !== "manual" && !entry.merge && entry.reverts.length === 0 && !history.isUndone(entry);
}

const LIST = "See what there is with `history`.";

function named(history: History, { op, session }: { op?: string; session?: string }): Entry[] | undefined {
  if (op !== undefined) {
    const entry = history.find(op);
    if (!entry?.op || entry.merge) throw new Problem("not_found", `There is no operation ${op.slice(0, 64)}.`, LIST);
    if (history.isUndone(entry)) throw new Problem("already_undone", `${entry.op} has been undone already.`, LIST);
    return [entry];
  }
  if (session !== undefined) {
    const all = [...history.entries({ session, operations: true })];
    const standing = all.filter((entry) => stands(history, entry));
    if (standing.length > 0) return standing;
    if (all.length > 0) throw new Problem("already_undone", "All of that session has been undone already.", LIST);
    throw new Problem("nothing_to_undo", "That session has changed nothing.", LIST);
  }
}

/** An operation that was taken back by hand is passed over, but only on the way back: a first undo means the last one. */
async function lastStanding(brain: Brain, history: History): Promise<[Entry[], Change[]]> {
  let goingBack = false;
  for (const entry of history.entries({ operations: true })) {
    goingBack ||= entry.reverts.length > 0;
    if (!stands(history, entry)) continue;
    const changes = await revertChanges(brain, history, [entry]);
    if (changes.length > 0) return [[entry], changes];
    if (goingBack) continue;
    const next = "To undo an earlier one, name its op: `history` lists them.";
    throw new Problem("already_undone", `Nothing is left of the last operation, ${entry.op}.`, next);
  }
  throw new Problem("nothing_to_undo", "There is no operation left to undo.", LIST);
}

export async function planUndo(
  { brain, caller }: Context,
  target: { op?: string; session?: string },
): Promise<Plan<Undone>> {
  const history = await brain.history();
  const chosen = named(history, target);
  const [entries, reverts] = chosen
    ? [chosen, await revertChanges(brain, history, chosen)]
    : await lastStanding(brain, history);
  const ops = entries.map(({ op }) => op!);
  const unmarked = await withoutSpentMarks(brain, history, entries, reverts);
  const changes = await withMarksOfRedoneText(brain, history, entries, unmarked);
  const summaries = entries.map((entry) => summarizeEntry(history, entry));
  const own = entries.every(({ client, user, approved }) =>
    client === caller.client && user === caller.remoteUser && !approved
  );
  return {
    changes,
    // A file that is still there, such as the place to which a moved note returns.
    path: changes.find(({ after }) => after)?.path,
    lines: summaries.map(({ summary }) => `undo ${summary}`),
    elevated: entries.filter((entry) => !byAgent(entry)).map(({ op }) => ({ kind: "undo_of_user", op: op! })),
    reverts: { ops, own, byPolicy: entries.every(({ approved }) => approved === "policy") },
    result: {
      reverted: ops.slice(0, 100),
      undone: summaries.slice(0, 20).map(({ op, actor, summary }) => ({ op, actor, summary })),
    },
  };
}
