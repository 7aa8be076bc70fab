import { diffArrays } from "diff";
import { lineEndingOf } from "../../base/text.ts";

/** Base lines `start` to `end` became lines `from` to `to` of the other text. */
export interface Hunk {
  start: number;
  end: number;
  from: number;
  to: number;
}

/** Past this many edits the changed region counts as one, which can only turn a merge into a conflict. */
const MAX_EDITS = 3_000;

export function splitLines(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

export const bare = (line: string): string => line.replace(/\r?\n$/, "");

export function hunksBetween(base: string[], other: string[]): Hunk[] {
  let start = 0;
  while (start < base.length && base[start] === other[start]) start++;
  let [end, to] = [base.length, other.length];
  while (end > start && to > start && base[end - 1] === other[to - 1]) [end, to] = [end - 1, to - 1];
  if (end === start && to === start) return [];
  const parts = diffArrays(base.slice(start, end), other.slice(start, to), { maxEditLength: MAX_EDITS });
  if (!parts) return [{ start, end, from: start, to }];
  const hunks: Hunk[] = [];
  [end, to] = [start, start];
  for (const { added, removed, count } of parts) {
    const last = hunks.at(-1);
    if ((added || removed) && !(last?.end === end && last.to === to)) hunks.push({ start: end, end, from: to, to });
    if (!added) end += count;
    if (!removed) to += count;
    if (added || removed) Object.assign(hunks.at(-1)!, { end, to });
  }
  return hunks;
}

function overlap(one: Hunk, other: Hunk): boolean {
  const samePlace = one.start === other.start && one.end === other.end;
  return samePlace || (one.start < other.end && other.start < one.end);
}

/**
 * Applies the change from `base` to `theirs` onto `ours`. Changes to neighbouring lines merge, and line endings are
 * no change. Undefined when both sides changed the same lines, or added different ones at the same place.
 */
export function mergeLines(base: string, ours: string, theirs: string): string | undefined {
  if (base === ours || ours === theirs) return theirs;
  if (base === theirs) return ours;
  const [baseLines, ourLines, theirLines] = [base, ours, theirs].map(splitLines);
  const [baseKeys, ourKeys, theirKeys] = [baseLines, ourLines, theirLines].map((lines) => lines.map(bare));
  const ending = lineEndingOf(ours.includes("\n") ? ours : theirs);
  const ourHunks = hunksBetween(baseKeys, ourKeys);
  const pieces: string[][] = [];
  let [passed, shift, copied] = [0, 0, 0];
  for (const hunk of hunksBetween(baseKeys, theirKeys)) {
    for (; passed < ourHunks.length; passed++) {
      if (overlap(ourHunks[passed], hunk) || ourHunks[passed].end > hunk.start) break;
      shift = ourHunks[passed].to - ourHunks[passed].end;
    }
    const rival = ourHunks[passed];
    const added = theirKeys.slice(hunk.from, hunk.to);
    if (rival && overlap(rival, hunk)) {
      const same = rival.start === hunk.start && rival.end === hunk.end && rival.to - rival.from === added.length &&
        added.every((line, at) => line === ourKeys[rival.from + at]);
      if (same) continue;
      return undefined;
    }
    pieces.push(ourLines.slice(copied, hunk.start + shift), added);
    copied = hunk.end + shift;
  }
  pieces.push(ourLines.slice(copied));
  const merged = pieces.flat().map((line) => line.endsWith("\n") ? line : line + ending).join("");
  const closed = (text: string): boolean => text === "" || text.endsWith("\n");
  const endsClosed = closed(ours) === closed(base) ? closed(theirs) : closed(ours);
  return endsClosed ? merged : bare(merged);
}
