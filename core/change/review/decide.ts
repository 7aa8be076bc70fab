// What accepting or undoing changes in `cabecao review` does, and taking such a decision back.
import { Problem } from "../../base/problem.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { loadNote } from "../../store/brain/find_note.ts";
import type { Entry } from "../../store/history/history.ts";
import type { Context } from "../context.ts";
import { type Change, edit, type Plan } from "../plan.ts";
import { withLedger } from "../policy/ledger.ts";
import { planUndo } from "../undo/undo.ts";
import { approvalFields, withFields } from "../write/provenance_fields.ts";
import { write } from "../write/write.ts";
import { awaitsAcceptance, needsReview, reviewedOps } from "./pending.ts";

/** All that one key did. */
export interface Decision {
  /** The agents' operations that it marked as reviewed. */
  accepted: string[];
  /** The operations that it made, oldest first. */
  made: string[];
  /** The notes that it released to `recall`. */
  released: string[];
}

/** The key that the user pressed is their confirmation. */
export function alreadyConfirmed({ brain, caller }: Context): Context {
  return { brain, caller: { ...caller, ask: () => Promise.resolve("accept") } };
}

export function opsOf(entries: Entry[]): string[] {
  return entries.flatMap(({ op }) => op ?? []);
}

/** Gives the operation that this made, if any, and the files that it changed. */
export async function writeAsDecided(
  context: Context,
  operation: string,
  plan: () => Promise<Plan<object>>,
): Promise<{ made: string[]; paths: string[] }> {
  const outcome = await write(alreadyConfirmed(context), { operation, input: {}, plan });
  if (!("paths" in outcome)) throw new Problem("conflict", "The change was not made.", "Try again.");
  return { made: outcome.op ? [outcome.op] : [], paths: outcome.paths };
}

function setReviewed(brain: Brain, ops: string[], isReviewed: boolean): void {
  const sql = isReviewed
    ? "INSERT OR IGNORE INTO reviewed SELECT value FROM json_each(?)"
    : "DELETE FROM reviewed WHERE op IN (SELECT value FROM json_each(?))";
  withLedger(brain, (ledger) => ledger.prepare(sql).run(JSON.stringify(ops)));
}

/** Releases held-back notes, but only once every agent's change to them has been seen. */
async function planRelease({ brain }: Context, entries: Entry[]): Promise<Plan<object>> {
  const [history, index] = await Promise.all([brain.history(), brain.index()]);
  const reviewed = reviewedOps(brain);
  const touched = entries.flatMap((entry) => history.changesOf(entry).map(({ path }) => history.pathNow(path, entry)));
  const changes: Change[] = [];
  for (const path of new Set(touched)) {
    const row = index.note(path);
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

export async function acceptChanges(context: Context, entries: Entry[]): Promise<Decision> {
  const accepted = opsOf(entries);
  setReviewed(context.brain, accepted, true);
  try {
    const { made, paths } = await writeAsDecided(context, "review", () => planRelease(context, entries));
    return { accepted, made, released: paths };
  } catch (error) {
    // Left as reviewed, its note would stay held back with no way to accept it.
    setReviewed(context.brain, accepted, false);
    throw error;
  }
}

/** For changes whose note the user has forgotten: they need no more review, and nothing is released. */
export function dismissChanges({ brain }: Context, entries: Entry[]): Decision {
  const accepted = opsOf(entries);
  setReviewed(brain, accepted, true);
  return { accepted, made: [], released: [] };
}

/** In one commit: all of them, or on a clash none. */
export async function undoChanges(context: Context, entries: Entry[]): Promise<Decision> {
  const undo = await writeAsDecided(context, "undo", () => planUndo(context, { ops: opsOf(entries) }));
  // With nothing left of them to take back, no commit says that they were undone.
  if (undo.made.length === 0) return dismissChanges(context, entries);
  const release = await writeAsDecided(context, "review", () => planRelease(context, entries));
  return { accepted: [], made: [...undo.made, ...release.made], released: release.paths };
}

/** The changes wait for review again, and the notes are as they were. */
export async function takeBack(context: Context, { accepted, made }: Decision): Promise<void> {
  if (made.length > 0) await writeAsDecided(context, "undo", () => planUndo(context, { ops: made }));
  setReviewed(context.brain, accepted, false);
}
