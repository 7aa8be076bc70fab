// Decides what saving a memory does. Nothing that may be true is replaced on a guess: a guess becomes a question.
import type { Context } from "../../change/context.ts";
import { requirePlainBody } from "../../change/edit/editing.ts";
import { asBody } from "../../change/edit/new_note.ts";
import type { Plan } from "../../change/plan.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { loadNote } from "../../store/brain/find_note.ts";
import type { MemoryRow } from "../../store/index/mod.ts";
import { meaningOf } from "../embeddings/mod.ts";
import { passagesOf } from "../embeddings/passages.ts";
import { canStandIn, draftOf, isComparable } from "./draft.ts";
import { planFact } from "./facts.ts";
import type { Memory } from "./input.ts";
import { likeness } from "./likeness.ts";
import { create, outcome, type Remembered, type Remembering, repeat, update } from "./plans.ts";
import { memoriesLike, relatedTo, shownNote } from "./related.ts";
import { settle } from "./settle.ts";

const MAX_CANDIDATES = 5;
const MAX_NAMESAKES = 20;
/** How close in meaning a reworded repeat is. */
const MIN_REWORDED_CLOSENESS = 0.65;
const RESOLUTIONS =
  "supersede:<id> if it corrects one, update:<id> with the whole text if it adds to one, skip if it repeats one";

type Closeness = Map<string, number> | undefined;

/** The notes of the draft's type and scope that could make it needless. */
function rivalsOf({ brain, index, draft }: Remembering, alike: MemoryRow[]): MemoryRow[] {
  const namesakes = index.named(draft.title).slice(0, MAX_NAMESAKES).map(({ path }) => path);
  const exact = index.readMemories(
    { currentOn: brain.today() },
    (reader) => [...reader.withText(draft.body), ...reader.at(namesakes)],
  );
  const distinct = new Map([...exact, ...alike].map((row) => [row.path, row]));
  return [...distinct.values()].filter((row) => isComparable(row, draft) && canStandIn(row, draft));
}

function planText(remembering: Remembering, alike: MemoryRow[], closeness: Closeness): Plan<Remembered> {
  const { brain, draft } = remembering;
  const rivals = rivalsOf(remembering, alike);
  const byLikeness = Map.groupBy(rivals, (row) => likeness(draft.body, row.body));
  const [same] = byLikeness.get("same") ?? [];
  if (same) return repeat(remembering, loadNote(brain, same.path));
  // Things that happen twice are two episodes.
  if (draft.type === "episode" || draft.type === "handoff") return create(remembering);
  const extended = byLikeness.get("extends") ?? [];
  if (extended.length === 1) {
    const file = loadNote(brain, extended[0].path);
    // The index gives only the start of a very long note.
    if (likeness(draft.body, file.note.body) === "extends") return update(file, draft);
  }

  // A model's opinion only ever leads to a question: it cannot tell a number or a negation from its neighbour.
  const different = byLikeness.get("different") ?? [];
  const isReworded = ({ path }: MemoryRow): boolean => (closeness?.get(path) ?? 0) >= MIN_REWORDED_CLOSENESS;
  const doubtful = rivals.filter((row) => !different.includes(row) || isReworded(row)).slice(0, MAX_CANDIDATES);
  if (doubtful.length === 0) return create(remembering);
  const result = {
    ...outcome("needs_resolution", draft.scope),
    candidates: doubtful.map((row) => shownNote(row, brain.today())),
    next_step: `Nothing was saved. Repeat the call with a resolution: ${RESOLUTIONS}, or create.`,
  };
  return { changes: [], lines: [], result };
}

function withRelated(
  { brain, index, draft }: Remembering,
  plan: Plan<Remembered>,
  alike: MemoryRow[],
): Plan<Remembered> {
  const { result } = plan;
  if (result.decision !== "created" && result.decision !== "needs_resolution") return plan;
  const others = alike.filter((row) => !result.candidates.some(({ path }) => path === row.path));
  const related = relatedTo(index, draft, others, brain.today());
  const advice = `Saved. Read related, and repeat the call with a resolution: ${RESOLUTIONS}. Otherwise do nothing.`;
  return {
    ...plan,
    result: { ...result, related, next_step: result.next_step ?? (related.length > 0 ? advice : undefined) },
  };
}

/** A model takes seconds to load, which other writers must not wait for. */
export async function prepareMemory(brain: Brain, { resolution }: Memory): Promise<void> {
  if (resolution !== undefined) return;
  const meaning = await meaningOf(brain);
  await meaning?.warmUp(await brain.index());
}

export async function planMemory(context: Context, memory: Memory): Promise<Plan<Remembered>> {
  const { brain } = context;
  requirePlainBody(memory.content);
  requirePlainBody(asBody(memory.content));
  const index = await brain.index();
  const draft = await draftOf(context, index, memory);
  const remembering = { ...context, index, draft };
  if (memory.resolution !== undefined) return await settle(remembering, memory, memory.resolution);

  const meaning = await meaningOf(brain);
  const closeness = await meaning?.closeness(index, passagesOf(draft.title, draft.body, [])[0].text, "passage");
  const alike = memoriesLike(index, draft, brain.today(), closeness);
  const plan = draft.properties.subject ? planFact(remembering) : planText(remembering, alike, closeness);
  return withRelated(remembering, plan, alike);
}
