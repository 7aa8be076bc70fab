import { UNSPACED_SCRIPTS } from "../../base/writing_systems.ts";

const WORD = new RegExp(String.raw`[${UNSPACED_SCRIPTS}]|[\p{L}\p{N}]{1,24}|\S`, "gu");

/** The two texts without their common start and end. */
function differingParts(before: string, after: string): { removed: string; inserted: string } {
  let start = 0;
  while (start < before.length && before[start] === after[start]) start++;
  const longestEnd = Math.min(before.length, after.length) - start;
  let end = 0;
  while (end < longestEnd && before.at(-1 - end) === after.at(-1 - end)) end++;
  return { removed: before.slice(start, before.length - end), inserted: after.slice(start, after.length - end) };
}

/** How much of the old text is gone, counted by words so that padding or reordering hides nothing. */
export function droppedCharacters(before: string, after: string): number {
  const { removed, inserted } = differingParts(before, after);
  const insertedCounts = new Map<string, number>();
  for (const [word] of inserted.matchAll(WORD)) insertedCounts.set(word, (insertedCounts.get(word) ?? 0) + 1);
  let total = 0;
  let dropped = 0;
  for (const [word] of removed.matchAll(WORD)) {
    total += word.length;
    const count = insertedCounts.get(word) ?? 0;
    if (count > 0) insertedCounts.set(word, count - 1);
    else dropped += word.length;
  }
  return total === 0 ? 0 : Math.round(removed.length * dropped / total);
}
