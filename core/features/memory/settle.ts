// Carries out a `resolution`. The call may have been made before without one, and have saved the memory already.
import { decodeTime } from "ulid";
import { Problem } from "../../base/problem.ts";
import { commitLine } from "../../change/edit/editing.ts";
import { wikilinkTo } from "../../change/edit/linking.ts";
import { edit, type Plan } from "../../change/plan.ts";
import { editFrontmatter, type Note, validityOn } from "../../formats/notes/mod.ts";
import { isMemory, kindOf } from "../../formats/paths/layout.ts";
import { loadNote, requireOnePath } from "../../store/brain/find_note.ts";
import type { MemoryRow, NoteRow } from "../../store/index/mod.ts";
import { canStandIn, isComparable } from "./draft.ts";
import type { Memory } from "./input.ts";
import { likeness } from "./likeness.ts";
import {
  create,
  newProperties,
  outcome,
  type Remembered,
  type Remembering,
  renewal,
  repeat,
  supersession,
  update,
} from "./plans.ts";
import { mayBeRelated, memoriesLike } from "./related.ts";

/** How long after saving a memory its writer may still withdraw it as a repeat. Later, that is forgetting. */
const WITHDRAWAL_MS = 12 * 3_600_000;

/** The current note that has this very text, type and scope. Of several, the latest. */
function savedCopy({ brain, index, draft }: Remembering, target?: NoteRow): MemoryRow | undefined {
  const rows = index.readMemories({}, (reader) => reader.withText(draft.body));
  const copies = rows.filter((row) => isComparable(row, draft) && canStandIn(row, draft) && row.path !== target?.path);
  const unexpired = copies.filter(({ validUntil }) => validUntil === undefined || validUntil > brain.today());
  return unexpired.sort((a, b) => b.modifiedMs - a.modifiedMs)[0];
}

/** Only what this caller has just saved, and nothing has come to depend on, may go without the user's word. */
function mayWithdraw({ brain, caller, index }: Remembering, copy: MemoryRow): boolean {
  const author = caller.kind === "user" ? "human" : `agent:${caller.client}`;
  if (!copy.id || copy.origin !== author || copy.editedBy || copy.pinned) return false;
  const isNew = brain.now().getTime() - decodeTime(copy.id) < WITHDRAWAL_MS;
  return isNew && index.backlinks(copy.path, 1).total === 0 && index.supersededBy(copy.path).length === 0;
}

/** An update gives the whole text, of which the first call may have saved only the new part. */
function absorbedCopy(remembering: Remembering, target: NoteRow): MemoryRow | undefined {
  const { brain, index, draft } = remembering;
  const parts = memoriesLike(index, draft, brain.today()).filter((row) =>
    row.path !== target.path && isComparable(row, draft) && likeness(draft.body, row.body) === "extends"
  );
  return parts.sort((a, b) => b.modifiedMs - a.modifiedMs).find((row) => mayWithdraw(remembering, row));
}

/** Adds to a plan that the copy gives way to `kept`: a new one is withdrawn, and any other is superseded. */
function withoutCopy(
  remembering: Remembering,
  plan: Plan<Remembered>,
  copy: MemoryRow,
  kept: string,
): Plan<Remembered> {
  const file = loadNote(remembering.brain, copy.path);
  const withdraws = mayWithdraw(remembering, copy);
  const change = withdraws
    ? { path: file.path, before: file.bytes }
    : edit(file, editFrontmatter(file.note.text, { superseded_by: [wikilinkTo(remembering.index, kept)] }));
  const line = commitLine(withdraws ? "withdraw" : "supersede", copy);
  return { ...plan, path: kept, changes: [...plan.changes, change], lines: [...plan.lines, line] };
}

/** The memory repeats another: the one that is named, else the closest. */
function skip(remembering: Remembering, named: NoteRow | undefined): Plan<Remembered> {
  const { brain, index, draft } = remembering;
  const copy = savedCopy(remembering, named);
  const others = memoriesLike(index, draft, brain.today()).filter((row) =>
    row.path !== copy?.path && mayBeRelated(row)
  );
  const original = named ?? others.at(0);
  if (!original) return { changes: [], path: copy?.path, lines: [], result: outcome("skipped", draft.scope) };
  const plan = renewal(remembering, loadNote(brain, original.path));
  // Which of several it repeats is a guess, and a guess must not confirm a note that it may in truth correct.
  if (!named && others.length > 1) Object.assign(plan, { changes: [], lines: [] });
  if (!copy) return plan;
  if (named || mayWithdraw(remembering, copy)) return withoutCopy(remembering, plan, copy, original.path);
  return renewal(remembering, loadNote(brain, copy.path));
}

function supersede(remembering: Remembering, old: NoteRow, inherited: Remembering): Plan<Remembered> {
  const copy = savedCopy(remembering, old) ?? savedCopy(inherited, old);
  if (kindOf(old) === "rule" && (copy?.kind ?? inherited.draft.type) !== "rule") {
    throw new Problem(
      "invalid_argument",
      "Only a rule supersedes a rule.",
      "Give type: rule, which the user must confirm.",
    );
  }
  if (!copy) return create(inherited, [old]);

  const file = loadNote(remembering.brain, copy.path);
  const { properties, lines, elevated, result } = supersession(remembering, [old]);
  if (old.supersededBy === copy.path) return { changes: [], path: copy.path, lines: [], result };
  const text = editFrontmatter(
    file.note.text,
    newProperties(file.note, { ...remembering.draft.properties, ...properties }),
  );
  return { changes: [edit(file, text)], lines, elevated, result: { ...result, scope: copy.scope ?? "global" } };
}

async function requireRow({ brain, index }: Remembering, reference: string): Promise<NoteRow> {
  const row = index.note(await requireOnePath(brain, reference.trim()));
  if (!row) {
    throw new Problem("not_found", `${reference} is not one of the brain's notes.`, "Give a related note's id.");
  }
  if (!row.archived) return row;
  throw new Problem(
    "invalid_argument",
    `${row.path} was forgotten.`,
    "Leave it, or ask the user whether it holds again.",
  );
}

/** Recall gives no note that has ended, so a memory that went into one would be lost. A call may give it a new end. */
function requireUnended({ brain, draft }: Remembering, target: NoteRow): void {
  const { valid_until, expires_at } = draft.properties;
  const { path, supersededBy } = target;
  const getsNewEnd = !supersededBy && (valid_until ?? expires_at) !== undefined;
  if (validityOn(target, brain.today()) !== "expired" || getsNewEnd) return;
  const next = supersededBy ? `Name ${supersededBy}, which superseded it, or give` : "Give";
  throw new Problem("invalid_argument", `${path} no longer holds.`, `${next} the resolution create.`);
}

/** What the call leaves out, a replacement takes from the note that it replaces. */
function inheriting(remembering: Remembering, memory: Memory, old: NoteRow): Remembering {
  const { draft } = remembering;
  const type = memory.type ?? kindOf(old) ?? draft.type;
  const namesScope = memory.scope !== undefined && memory.scope !== "auto";
  if (namesScope || !old.scope) return { ...remembering, draft: { ...draft, type } };
  return {
    ...remembering,
    draft: { ...draft, type, scope: old.scope, workplace: { scope: old.scope, otherScopes: [] } },
  };
}

/** A memory says one thing, which an update replaces. A page says many, so what is no rewrite of it is added to it. */
function updatedBody(note: Note, body: string): string {
  if (isMemory(note)) return body;
  const page = note.body.replace(/^\s*\n/, "");
  const standing = likeness(body, page);
  if (standing === "same") return page;
  return standing === "different" && page.trim() !== "" ? `${page.trimEnd()}\n\n${body}` : body;
}

export async function settle(remembering: Remembering, memory: Memory, resolution: string): Promise<Plan<Remembered>> {
  const { brain, draft } = remembering;
  const [answer, reference] = resolution.split(/:(.*)/s);
  if (answer === "create") {
    const copy = savedCopy(remembering);
    return copy ? repeat(remembering, loadNote(brain, copy.path)) : create(remembering);
  }
  if (reference === undefined) return skip(remembering, undefined);

  const target = await requireRow(remembering, reference);
  if (answer === "supersede") return supersede(remembering, target, inheriting(remembering, memory, target));
  requireUnended(remembering, target);
  if (answer === "skip") return skip(remembering, target);
  const file = loadNote(brain, target.path);
  const plan = update(file, { ...draft, body: updatedBody(file.note, draft.body) });
  const copy = savedCopy(remembering, target) ?? absorbedCopy(remembering, target);
  return copy ? withoutCopy(remembering, plan, copy, target.path) : plan;
}
