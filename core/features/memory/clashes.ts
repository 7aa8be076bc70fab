// Dates tell which of two memories is the newer, unless both are of one day.
import type { MemoryRow } from "../../store/index/mod.ts";
import type { RecalledNote } from "./recalled.ts";

/** The share of their terms that two memories must have in common, for one to be a possible correction of the other. */
const MIN_OVERLAP = 0.3;
/** More memories than this of one pattern are a series, and no corrections of each other. */
const MAX_ALIKE = 3;
/** Each pair of a day is compared, and a day with more than this is an import. */
const MAX_OF_ONE_DAY = 100;

/** A file's time tells of the last edit, but a clone gives all files the same. An id starts with its time. */
function isSavedBefore(one: MemoryRow, other: MemoryRow): boolean {
  const areUnedited = one.created === one.updated && other.created === other.updated;
  return areUnedited && one.id && other.id ? one.id < other.id : one.modifiedMs < other.modifiedMs;
}

function overlapOf(terms: Set<string>, other: MemoryRow): number {
  const shared = other.terms.filter((term) => terms.has(term)).length;
  return shared / (terms.size + other.terms.length - shared || 1);
}

/** Has each note name the one of its day that it is most like, among those saved before it. */
export function markNewer(chosen: { row: MemoryRow; note: RecalledNote }[]): void {
  const memories = chosen.filter(({ row }) => row.kind !== "handoff" && row.kind !== "episode");
  for (const ofOneDay of Map.groupBy(memories, ({ note }) => note.date).values()) {
    if (ofOneDay.length > MAX_OF_ONE_DAY) continue;
    for (const { row, note } of ofOneDay) {
      const terms = new Set(row.terms);
      const alike = ofOneDay.filter((other) => other.row !== row && overlapOf(terms, other.row) >= MIN_OVERLAP);
      if (alike.length > MAX_ALIKE) continue;
      const earlier = alike.filter((other) => isSavedBefore(other.row, row));
      const [closest] = earlier.sort((a, b) => overlapOf(terms, b.row) - overlapOf(terms, a.row));
      if (closest) note.newer_than = { id: closest.note.id, path: closest.note.path };
    }
  }
}
