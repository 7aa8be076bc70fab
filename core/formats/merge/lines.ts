import { diffArrays } from "diff";
import { lineEndingOf } from "../../base/text.ts";

/** A range of the base's lines, and the range of the other text's lines that replaced it. The ends are exclusive. */
export interface Hunk {
  baseStart: number;
  baseEnd: number;
  otherStart: number;
  otherEnd: number;
}

/** One place that both sides changed, each in its own way. The lines have no endings. */
export interface Contest {
  /** The base's lines before that place. */
  above(): string[];
  base: string[];
  ours: string[];
  theirs: string[];
}

/** Gives the lines that hold both changes, or undefined when they conflict. */
export type Settler = (contest: Contest) => string[] | undefined;

/** Past this many edits the changed region counts as one, which can only turn a merge into a conflict. */
const MAX_EDITS = 3_000;

/** Each line keeps its ending. */
export function splitLines(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

export function withoutLineEnding(line: string): string {
  return line.replace(/\r?\n$/, "");
}

/** What is left between the lines that both texts start with and those that both end with. */
function changedRegion(base: string[], other: string[]): Hunk {
  let start = 0;
  while (start < base.length && base[start] === other[start]) start++;
  let baseEnd = base.length;
  let otherEnd = other.length;
  while (baseEnd > start && otherEnd > start && base[baseEnd - 1] === other[otherEnd - 1]) {
    baseEnd--;
    otherEnd--;
  }
  return { baseStart: start, baseEnd, otherStart: start, otherEnd };
}

export function hunksBetween(base: string[], other: string[]): Hunk[] {
  const region = changedRegion(base, other);
  const baseLines = base.slice(region.baseStart, region.baseEnd);
  const otherLines = other.slice(region.otherStart, region.otherEnd);
  if (baseLines.length === 0 && otherLines.length === 0) return [];
  const parts = diffArrays(baseLines, otherLines, { maxEditLength: MAX_EDITS });
  if (!parts) return [region];

  const hunks: Hunk[] = [];
  let baseAt = region.baseStart;
  let otherAt = region.otherStart;
  for (const { added, removed, count } of parts) {
    const baseEnd = added ? baseAt : baseAt + count;
    const otherEnd = removed ? otherAt : otherAt + count;
    if (added || removed) {
      const last = hunks.at(-1);
      const continuesLast = last?.baseEnd === baseAt && last.otherEnd === otherAt;
      if (continuesLast) Object.assign(last, { baseEnd, otherEnd });
      else hunks.push({ baseStart: baseAt, baseEnd, otherStart: otherAt, otherEnd });
    }
    baseAt = baseEnd;
    otherAt = otherEnd;
  }
  return hunks;
}

function samePlace(one: Hunk, other: Hunk): boolean {
  return one.baseStart === other.baseStart && one.baseEnd === other.baseEnd;
}

function overlap(one: Hunk, other: Hunk): boolean {
  return samePlace(one, other) || (one.baseStart < other.baseEnd && other.baseStart < one.baseEnd);
}

function liesBefore(one: Hunk, other: Hunk): boolean {
  return !overlap(one, other) && one.baseEnd <= other.baseStart;
}

function sameLines(one: string[], other: string[]): boolean {
  return one.length === other.length && one.every((line, at) => line === other[at]);
}

/** The final line break is merged like a line: the side that changed it decides. */
function keepsFinalBreak(base: string, ours: string, theirs: string): boolean {
  const hasBreak = (text: string): boolean => text === "" || text.endsWith("\n");
  return hasBreak(ours) === hasBreak(base) ? hasBreak(theirs) : hasBreak(ours);
}

/**
 * Applies the change from `base` to `theirs` onto `ours`. Changes to neighbouring lines merge, and line endings are
 * no change. Undefined when both sides changed the same lines, or added different ones at the same place, and
 * `settle` has no answer.
 */
export function mergeLines(base: string, ours: string, theirs: string, settle?: Settler): string | undefined {
  if (base === ours || ours === theirs) return theirs;
  if (base === theirs) return ours;
  const ourLinesAsSaved = splitLines(ours);
  const ourLines = ourLinesAsSaved.map(withoutLineEnding);
  const baseLines = splitLines(base).map(withoutLineEnding);
  const theirLines = splitLines(theirs).map(withoutLineEnding);
  const ourHunks = hunksBetween(baseLines, ourLines);

  const pieces: string[][] = [];
  let nextOurHunk = 0;
  /** How far our hunks so far have moved the base's lines. */
  let shift = 0;
  /** How many of our lines are dealt with. */
  let copied = 0;
  for (const theirHunk of hunksBetween(baseLines, theirLines)) {
    while (nextOurHunk < ourHunks.length && liesBefore(ourHunks[nextOurHunk], theirHunk)) {
      shift = ourHunks[nextOurHunk].otherEnd - ourHunks[nextOurHunk].baseEnd;
      nextOurHunk++;
    }
    const ourHunk = ourHunks.at(nextOurHunk);
    const theirReplacement = theirLines.slice(theirHunk.otherStart, theirHunk.otherEnd);
    if (ourHunk && overlap(ourHunk, theirHunk)) {
      const ourReplacement = ourLines.slice(ourHunk.otherStart, ourHunk.otherEnd);
      if (!samePlace(ourHunk, theirHunk)) return undefined;
      if (sameLines(ourReplacement, theirReplacement)) continue;
      const settled = settle?.({
        above: () => baseLines.slice(0, ourHunk.baseStart),
        base: baseLines.slice(ourHunk.baseStart, ourHunk.baseEnd),
        ours: ourReplacement,
        theirs: theirReplacement,
      });
      if (!settled) return undefined;
      pieces.push(ourLinesAsSaved.slice(copied, ourHunk.otherStart), settled);
      copied = ourHunk.otherEnd;
      continue;
    }
    pieces.push(ourLinesAsSaved.slice(copied, theirHunk.baseStart + shift), theirReplacement);
    copied = theirHunk.baseEnd + shift;
  }
  pieces.push(ourLinesAsSaved.slice(copied));

  const ending = lineEndingOf(ours.includes("\n") ? ours : theirs);
  const merged = pieces.flat().map((line) => line.endsWith("\n") ? line : line + ending).join("");
  return keepsFinalBreak(base, ours, theirs) ? merged : withoutLineEnding(merged);
}
