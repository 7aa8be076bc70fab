import type { Context } from "../operations/_define.ts";
import { Problem } from "../problem.ts";
import type { Plan } from "../write/plan.ts";
import { withMarksOfRedoneText } from "./_redo.ts";
import { byAgent, type Entry, type History } from "./history.ts";
import { revertChanges } from "./revert.ts";
import { type EntrySummary, summarizeEntry } from "./summary.ts";

export interface Undone {
  reverted: string[];
  undone: Pick<EntrySummary, "op" | "actor" | "summary">[];
}

/** What a bare undo and a session's undo reach: not edits by hand, not other undos, and nothing already taken back. */
export function stands(history: History, entry: Entry): boolean {
  return entry.client !== "manual" && !entry.merge && entry.reverts.length === 0 && !history.isUndone(entry);
}

function choose(history: History, { op, session }: { op?: string; session?: string }): Entry[] {
  const list = "See what there is with `history`.";
  if (op !== undefined) {
    const entry = history.find(op);
    if (!entry?.op || entry.merge) throw new Problem("not_found", `There is no operation ${op.slice(0, 64)}.`, list);
    if (history.isUndone(entry)) throw new Problem("already_undone", `${entry.op} has been undone already.`, list);
    return [entry];
  }
  if (session !== undefined) {
    const all = [...history.entries({ session, operations: true })];
    const standing = all.filter((entry) => stands(history, entry));
    if (standing.length > 0) return standing;
    if (all.length > 0) throw new Problem("already_undone", "All of that session has been undone already.", list);
    throw new Problem("nothing_to_undo", "That session has changed nothing.", list);
  }
  const last = history.entries({ operations: true }).find((entry) => stands(history, entry));
  if (last) return [last];
  throw new Problem("nothing_to_undo", "There is no operation left to undo.", list);
}

export async function planUndo(
  { brain, caller }: Context,
  target: { op?: string; session?: string },
): Promise<Plan<Undone>> {
  const history = await brain.history();
  const entries = choose(history, target);
  const ops = entries.map(({ op }) => op!);
  const changes = await withMarksOfRedoneText(brain, history, entries, await revertChanges(brain, history, entries));
  const summaries = entries.map((entry) => summarizeEntry(history, entry));
  const own = entries.every(({ client, user, approved }) =>
    client === caller.client && user === caller.remoteUser && !approved
  );
  return {
    changes,
    lines: summaries.map(({ summary }) => `undo ${summary}`),
    elevated: entries.filter((entry) => !byAgent(entry)).map(({ op }) => `undoes an operation of the user's: ${op}`),
    reverts: { ops, own, byPolicy: entries.every(({ approved }) => approved === "policy") },
    result: {
      reverted: ops.slice(0, 100),
      undone: summaries.slice(0, 20).map(({ op, actor, summary }) => ({ op, actor, summary })),
    },
  };
}
