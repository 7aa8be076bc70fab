// Chooses the operations that an undo takes back, and plans it.
import { Problem } from "../../base/problem.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { byAgent, type Entry, type History } from "../../store/history/history.ts";
import { type EntrySummary, summarizeEntry } from "../../store/history/summary.ts";
import type { Context } from "../context.ts";
import type { Change, Plan } from "../plan.ts";
import { revertHiddenLinks } from "./_hidden.ts";
import { withProvenanceOfRedoneText } from "./_redo.ts";
import { withoutStaleProvenance } from "./_stale_provenance.ts";
import { revertChanges } from "./revert.ts";

const MAX_LISTED_OPS = 100;
const MAX_LISTED_SUMMARIES = 20;
const MAX_QUOTED_OP_LENGTH = 64;
const SEE_HISTORY = "See what there is with `history`.";

interface UndoTarget {
  op?: string;
  /** Several at once, in any order. */
  ops?: string[];
  session?: string;
}

/** The entries to take back, and the changes that do it. */
interface Reversal {
  entries: Entry[];
  changes: Change[];
}

export interface Undone {
  reverted: string[];
  undone: Pick<EntrySummary, "op" | "actor" | "summary">[];
}

/** What a bare undo and a session's undo reach: not edits by hand, not other undos, and nothing already taken back. */
export function isUndoable(history: History, entry: Entry): boolean {
  return entry.client !== "manual" && !entry.merge && entry.reverts.length === 0 && !history.isUndone(entry);
}

function entryOfOperation(history: History, op: string): Entry {
  const entry = history.find(op);
  if (!entry?.op || entry.merge) {
    throw new Problem("not_found", `There is no operation ${op.slice(0, MAX_QUOTED_OP_LENGTH)}.`, SEE_HISTORY);
  }
  if (history.isUndone(entry)) throw new Problem("already_undone", `${entry.op} has been undone already.`, SEE_HISTORY);
  return entry;
}

function entriesOfSession(history: History, session: string): Entry[] {
  const all = [...history.entries({ session, operations: true })];
  if (all.length === 0) throw new Problem("nothing_to_undo", "That session has changed nothing.", SEE_HISTORY);
  const undoable = all.filter((entry) => isUndoable(history, entry));
  if (undoable.length > 0) return undoable;
  throw new Problem("already_undone", "All of that session has been undone already.", SEE_HISTORY);
}

/**
 * A first undo means the last operation, even if edits by hand have left nothing of it. Once an undo has been made,
 * the next ones pass over such operations.
 */
async function revertLatest(brain: Brain, history: History): Promise<Reversal> {
  let followsUndo = false;
  for (const entry of history.entries({ operations: true })) {
    if (entry.reverts.length > 0) followsUndo = true;
    if (!isUndoable(history, entry)) continue;
    const changes = await revertChanges(brain, history, [entry]);
    if (changes.length > 0) return { entries: [entry], changes };
    if (followsUndo) continue;
    const nextStep = "To undo an earlier one, name its op: `history` lists them.";
    throw new Problem("already_undone", `Nothing is left of the last operation, ${entry.op}.`, nextStep);
  }
  throw new Problem("nothing_to_undo", "There is no operation left to undo.", SEE_HISTORY);
}

async function revertTarget(brain: Brain, history: History, { op, ops, session }: UndoTarget): Promise<Reversal> {
  let entries: Entry[];
  if (op !== undefined) entries = [entryOfOperation(history, op)];
  else if (ops) entries = ops.map((each) => entryOfOperation(history, each)).sort((a, b) => b.seq - a.seq);
  else if (session !== undefined) entries = entriesOfSession(history, session);
  else return await revertLatest(brain, history);
  return { entries, changes: await revertChanges(brain, history, entries) };
}

function opsOf(entries: Entry[]): string[] {
  return entries.map(({ op }) => op).filter((op) => op !== undefined);
}

export async function planUndo({ brain, caller }: Context, target: UndoTarget): Promise<Plan<Undone>> {
  const history = await brain.history();
  const reversal = await revertTarget(brain, history, target);
  const { entries } = reversal;
  const hiddenChanges = await revertHiddenLinks(brain, history, entries);
  const cleaned = await withoutStaleProvenance(brain, history, entries, reversal.changes);
  const changes = await withProvenanceOfRedoneText(brain, history, entries, cleaned);

  const ops = opsOf(entries);
  const usersOps = opsOf(entries.filter((entry) => !byAgent(entry)));
  const summaries = entries.map((entry) => summarizeEntry(history, entry));
  const own = entries.every(({ client, user, approved }) =>
    client === caller.client && user === caller.remoteUser && !approved
  );
  const byPolicy = entries.every(({ approved }) => approved === "policy");
  return {
    changes,
    hiddenChanges,
    // A file that is still there, such as the place to which a moved note returns.
    path: changes.find(({ after }) => after)?.path,
    lines: summaries.map(({ summary }) => `undo ${summary}`),
    elevated: usersOps.map((op) => ({ kind: "undo_of_user", op })),
    reverts: { ops, own, byPolicy },
    result: {
      reverted: ops.slice(0, MAX_LISTED_OPS),
      undone: summaries.slice(0, MAX_LISTED_SUMMARIES).map(({ op, actor, summary }) => ({ op, actor, summary })),
    },
  };
}
