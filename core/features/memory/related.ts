// The notes that a new memory may repeat or correct. Words cannot tell which, so the agent that saves it is asked.
import type { Day } from "../../base/dates.ts";
import { clipToTokens } from "../../base/token_budget.ts";
import { stringsOf, wikilinkTarget } from "../../formats/notes/mod.ts";
import type { MemoryRow, NoteIndex, NoteSummary } from "../../store/index/mod.ts";
import { best, MemoryQuery, splitRecords } from "../../store/memory/ranking.ts";
import { clippedSummary } from "../../store/search/clipped_summary.ts";
import type { Draft } from "./draft.ts";
import { mayBeRecalled } from "./eligibility.ts";
import { isInScope } from "./scope.ts";

const MAX_RELATED = 3;
const MAX_COMPARED = 20;
/** Low, because a correction often has few words of what it corrects, and a line too many costs little. */
const MIN_LIKENESS = 0.08;
/** A correction mostly has the type and the scope of what it corrects. */
const OTHER_TYPE_WEIGHT = 0.6;
const OTHER_SCOPE_WEIGHT = 0.25;
/** But a plain likeness is shown whatever the two are filed under. */
const MAX_PENALTY = 0.12;
/** Below this, a model's closeness is that of any two sentences on one field of work. */
const MIN_CLOSENESS = 0.3;
/** With a model to go by, a chance word in common counts for less. */
const WORDS_BESIDE_MEANING = 0.7;
const MAX_TEXT_TOKENS = 1_000;

export interface ShownNote extends NoteSummary {
  content: string;
  truncated?: true;
}

export interface RelatedNote extends ShownNote {
  reason: "similar" | "same_entity" | "forgotten";
}

export function shownNote(row: MemoryRow, day: Day): ShownNote {
  const content = clipToTokens(row.body, MAX_TEXT_TOKENS);
  const note: ShownNote = { ...clippedSummary(row, day), content };
  if (content !== row.body) note.truncated = true;
  return note;
}

/** The current memories that are close to the draft, closest first. */
export function memoriesLike(index: NoteIndex, draft: Draft, day: Day, closeness?: Map<string, number>): MemoryRow[] {
  const { scope, otherScopes } = draft.surroundings;
  return index.readMemories({ scope, otherScopes, currentOn: day }, (reader) => {
    const query = new MemoryQuery(reader, [draft.properties.title, draft.body].join("\n"));
    const scores = splitRecords(reader, query.scores()).lasting;
    const closePaths = [...closeness ?? []].filter(([, close]) => close > MIN_CLOSENESS).sort((a, b) => b[1] - a[1])
      .slice(0, MAX_COMPARED).map(([path]) => path);
    const found = [...reader.numbered(best(scores, MAX_COMPARED).map(([n]) => n)), ...reader.at(closePaths)];
    const rows = [...new Map(found.map((row) => [row.n, row])).values()];

    const weighed = [...query.likenesses(rows, scores)].map(([row, byWords]) => {
      const byMeaning = Math.max(0, (closeness?.get(row.path) ?? 0) - MIN_CLOSENESS);
      const typeWeight = row.kind === draft.type ? 1 : OTHER_TYPE_WEIGHT;
      const scopeWeight = isInScope(row, draft.workplace) ? 1 : OTHER_SCOPE_WEIGHT;
      const plain = (closeness?.size ? WORDS_BESIDE_MEANING : 1) * byWords + byMeaning;
      return { row, likeness: Math.max(plain * typeWeight * scopeWeight, plain - MAX_PENALTY) };
    });
    const close = weighed.filter(({ likeness }) => likeness >= MIN_LIKENESS);
    return close.sort((a, b) => b.likeness - a.likeness).map(({ row }) => row);
  });
}

/** The note that already has the name of what the memory is about. */
function entityNote(index: NoteIndex, { type, title, properties }: Draft, day: Day): MemoryRow | undefined {
  const names = [properties.subject, ...stringsOf(properties.aliases)];
  if (properties.title || type === "entity") names.unshift(title);
  const paths = names.filter((name) => name !== undefined)
    .flatMap((name) => index.named(wikilinkTarget(name) ?? name).slice(0, MAX_RELATED))
    .filter((row) => row.origin === "human" || row.type === "entity")
    .map(({ path }) => path);
  return index.readMemories({ currentOn: day }, (reader) => reader.at(paths)).find(mayBeRecalled);
}

/** What happened on a day is not corrected by a later memory, and nothing of low trust is shown unasked. */
export function mayBeRelated(row: MemoryRow): boolean {
  return row.kind !== "handoff" && row.kind !== "episode" && mayBeRecalled(row);
}

export function relatedTo(index: NoteIndex, draft: Draft, alike: MemoryRow[], day: Day): RelatedNote[] {
  const forgotten = index.readMemories(
    { includeArchived: true, trusted: true },
    (reader) => reader.withText(draft.body),
  )
    .find((row) => row.archived);
  const entity = entityNote(index, draft, day);
  const pointedOut: RelatedNote[] = [];
  if (entity) pointedOut.push({ ...shownNote(entity, day), reason: "same_entity" });
  if (forgotten) pointedOut.push({ ...shownNote(forgotten, day), reason: "forgotten" });
  const similar = alike.filter((row) => mayBeRelated(row) && row.path !== entity?.path)
    .slice(0, MAX_RELATED - pointedOut.length)
    .map((row): RelatedNote => ({ ...shownNote(row, day), reason: "similar" }));
  return [...similar, ...pointedOut];
}
