// The everyday ways in which two machines change the same place of a note without disagreeing.
import type { Contest } from "./lines.ts";
import { laterStampLine } from "./stamps.ts";

const FENCE = /^[\s>]*(?:```|~~~)/;
/** A blank line, or the empty item that a template leaves to be filled in. */
const PLACEHOLDER = /^\s*(?:(?:[-*+]|\d+[.)])(?: \[ \])?)?\s*$/;
const ITEM_OR_ROW = /^(?:(?:[-*+]|\d+[.)]) |\|)/;
const DEFINITION = /^ {0,3}\[([^\]]+)\]:/;

export function isFence(line: string): boolean {
  return FENCE.test(line);
}

function endsInsideCode(lines: string[]): boolean {
  return lines.filter(isFence).length % 2 === 1;
}

function isBlank(line: string): boolean {
  return line.trim() === "";
}

function sharedStart(one: string[], other: string[]): string[] {
  const firstDifference = one.findIndex((line, at) => line !== other[at]);
  return firstDifference < 0 ? one : one.slice(0, firstDifference);
}

/** Paragraphs must not run together. */
function oneAfterTheOther(first: string[], second: string[]): string[] {
  const hasParagraphs = [...first, ...second].some(isBlank);
  const needsGap = hasParagraphs && !isBlank(first.at(-1) ?? "") && !isBlank(second[0] ?? "");
  return needsGap ? [...first, "", ...second] : [...first, ...second];
}

/** The remote's lines, then ours. What both began with, such as a list's heading, is there once. */
function bothAdditions(ours: string[], theirs: string[]): string[] {
  const shared = sharedStart(ours, theirs);
  const ourRest = ours.slice(shared.length);
  const theirRest = theirs.slice(shared.length);
  if (ourRest.length === 0) return theirs;
  if (theirRest.length === 0) return ours;
  const continueOneList = ITEM_OR_ROW.test(ourRest[0]) && ITEM_OR_ROW.test(theirRest[0]) && !endsInsideCode(shared);
  if (!continueOneList) return oneAfterTheOther(theirs, ours);
  const isFlatList = [...ourRest, ...theirRest].every((line) => isBlank(line) || ITEM_OR_ROW.test(line));
  const theirItems = new Set(isFlatList ? theirRest : []);
  const ourItems = ourRest.filter((line) => isBlank(line) || !theirItems.has(line));
  const theirEnd = theirs.findLastIndex((line) => !isBlank(line)) + 1;
  const blanksAfter = isBlank(ourRest[ourRest.length - 1]) ? [] : theirs.slice(theirEnd);
  return [...theirs.slice(0, theirEnd), ...ourItems, ...blanksAfter];
}

/** The lines that define a link or a footnote, by label. */
function definitionsIn(lines: string[]): Map<string, string> {
  const definitions = new Map<string, string>();
  for (const line of lines) {
    const label = DEFINITION.exec(line)?.[1];
    if (label) definitions.set(label.toLowerCase(), line);
  }
  return definitions;
}

/** Editors number footnotes in turn, so both sides pick the same label. Joined, one's text would cite the other's. */
function defineOneLabelApart(ours: string[], theirs: string[]): boolean {
  const theirDefinitions = definitionsIn(theirs);
  return [...definitionsIn(ours)].some(([label, line]) => (theirDefinitions.get(label) ?? line) !== line);
}

/** Keeps what both sides added at one place, and the later of two time stamps. Code is never joined. */
export function settleEverydayEdits({ above, base, ours, theirs }: Contest): string[] | undefined {
  if (endsInsideCode(above()) || defineOneLabelApart(ours, theirs)) return undefined;
  if (base.every((line) => PLACEHOLDER.test(line))) return bothAdditions(ours, theirs);
  // Both may have changed the base's lines alike, as by ticking a task or bumping a stamp, and then added their own.
  const changed: string[] = [];
  for (const at of base.keys()) {
    if (at >= ours.length || at >= theirs.length) return undefined;
    const line = ours[at] === theirs[at] ? ours[at] : laterStampLine(ours[at], theirs[at]);
    if (line === undefined || isFence(line)) return undefined;
    changed.push(line);
  }
  return [...changed, ...bothAdditions(ours.slice(base.length), theirs.slice(base.length))];
}
