// What accepting or undoing a change in `cabecao review` does.
import { loadNote } from "../../store/brain/find_note.ts";
import type { Entry } from "../../store/history/history.ts";
import type { Context } from "../context.ts";
import { type Change, edit, type Plan } from "../plan.ts";
import { withLedger } from "../policy/ledger.ts";
import { planUndo } from "../undo/undo.ts";
import { approvalFields, withFields } from "../write/provenance_fields.ts";
import { write } from "../write/write.ts";
import { awaitsAcceptance, needsReview, reviewedOps } from "./pending.ts";

/** The key that the user pressed is their confirmation. */
function alreadyConfirmed({ brain, caller }: Context): Context {
  return { brain, caller: { ...caller, ask: () => Promise.resolve("accept") } };
}

/** Releases held-back notes, but only once every agent's change to them has been seen. */
async function planRelease({ brain }: Context, entry: Entry): Promise<Plan<object>> {
  const [history, index] = await Promise.all([brain.history(), brain.index()]);
  const reviewed = reviewedOps(brain);
  const changes: Change[] = [];
  for (const change of history.changesOf(entry)) {
    const row = index.note(history.pathNow(change.path, entry));
    if (!row || !awaitsAcceptance(row)) continue;
    if (history.changesTo(row.path).some((later) => needsReview(history, later.entry, reviewed))) continue;
    const file = loadNote(brain, row.path);
    const fields = approvalFields("user", brain.now());
    if (row.trust === "low" && row.influenced) fields.trust = "medium";
    changes.push({ ...edit(file, withFields(file.note, fields)), verbatim: true });
  }
  const paths = changes.map(({ path }) => path);
  return { changes, lines: paths.map((path) => `accept ${path}`), elevated: [{ kind: "acceptance" }], result: {} };
}

async function release(context: Context, entry: Entry): Promise<string[]> {
  const outcome = await write(alreadyConfirmed(context), {
    operation: "review",
    input: {},
    plan: () => planRelease(context, entry),
  });
  return "paths" in outcome ? outcome.paths : [];
}

/** Gives the paths of the notes that this releases to `recall`. */
export async function acceptChange(context: Context, entry: Entry): Promise<string[]> {
  const { brain } = context;
  const op = entry.op ?? null;
  withLedger(brain, (ledger) => ledger.prepare("INSERT OR IGNORE INTO reviewed VALUES (?)").run(op));
  try {
    return await release(context, entry);
  } catch (error) {
    // Left as reviewed, its note would stay held back with no way to accept it.
    withLedger(brain, (ledger) => ledger.prepare("DELETE FROM reviewed WHERE op = ?").run(op));
    throw error;
  }
}

export async function undoChange(context: Context, entry: Entry): Promise<string[]> {
  await write(alreadyConfirmed(context), {
    operation: "undo",
    input: {},
    plan: () => planUndo(context, { op: entry.op }),
  });
  return await release(context, entry);
}
