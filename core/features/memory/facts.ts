// A fact is placed in its subject's timeline: it ends what held when it starts, and is ended by what came later.
import type { Plan } from "../../change/plan.ts";
import { foldName, validityOn, wikilinkTarget } from "../../formats/notes/mod.ts";
import { loadNote } from "../../store/brain/find_note.ts";
import type { NoteIndex, NoteRow } from "../../store/index/mod.ts";
import { canStandIn, isComparable } from "./draft.ts";
import { likeness } from "./likeness.ts";
import { create, type Remembered, type Remembering, repeat, update } from "./plans.ts";
import { isListedAsSeveral } from "./predicates.ts";

function startOf(row: NoteRow): string {
  return row.validFrom ?? row.created ?? "";
}

/** Two names of one note are the same value. */
function identityOf(index: NoteIndex, value: string): string {
  const name = wikilinkTarget(value) ?? value.trim();
  return index.named(name)[0]?.path ?? foldName(name);
}

export function planFact(remembering: Remembering): Plan<Remembered> {
  const { brain, index, draft } = remembering;
  const today = brain.today();
  const { subject = "", predicate = "", object = "", valid_from: start = today, valid_until: end } = draft.properties;
  const known = index.factsAbout(subject, predicate).filter(({ row }) => isComparable(row, draft));
  const holding = known.filter(({ row }) => startOf(row) <= start && validityOn(row, start) === "current");
  const value = identityOf(index, object);
  const same = holding.find(({ row, fact }) => identityOf(index, fact.object) === value && canStandIn(row, draft));
  if (same) {
    const file = loadNote(brain, same.row.path);
    // It has held since its own start, which a later one does not move.
    const { valid_from: _start, ...properties } = draft.properties;
    const sameFact = { ...draft, properties };
    if (likeness(draft.body, file.note.body) === "extends") return update(file, sameFact);
    return repeat({ ...remembering, draft: sameFact }, file);
  }
  // A fact that was over before today is history, and ends nothing that still holds.
  const isOver = end !== undefined && end <= today;
  if (isOver || known.length === 0 || isListedAsSeveral(predicate) || index.hasSeveralValues(predicate, today)) {
    return create(remembering);
  }
  const later = known.map(({ row }) => row).filter((row) => startOf(row) > start);
  const [next] = later.sort((a, b) => startOf(a) < startOf(b) ? -1 : 1);
  return create(remembering, holding.map(({ row }) => row), next);
}
