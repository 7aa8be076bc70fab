// Two notes that were created under one name on two machines. Usually they are unrelated, and both must be kept.
import { normalizeText } from "../../base/text.ts";
import { type Note, parseDay } from "../notes/mod.ts";
import { isProvenanceValue } from "../notes/provenance_keys.ts";
import { isFence } from "./additions.ts";
import { hunksBetween, splitLines, withoutLineEnding } from "./lines.ts";
import { CLASH, mergeValue } from "./note.ts";
import { isLater, isTime } from "./stamps.ts";

/** A date in digits, perhaps as folders or with its weekday: `2025_01_31.md`, `2025/01/31.md`, `31-01-2025 Fri.md`. */
const DAY_IN_DIGITS =
  /(?:^|\/)(?:\d{4}[-_./]\d\d[-_./]\d\d|\d\d[-_.]\d\d[-_.]\d{4}|\d{4}-W\d\d)(?:[ _,-]+\(?(?:mon|tue|wed|thu|fri|sat|sun)(?:s|nes|rs|ur)?(?:day)?\)?)?\.md$/i;
const CREATION_STAMP = /creat|^date$|^valid_from$|cria[dç]|创建/;

export function isDailyNote(path: string): boolean {
  const name = path.slice(path.lastIndexOf("/") + 1).replace(/\.md$/i, "");
  return DAY_IN_DIGITS.test(path) || parseDay(name) !== undefined;
}

function wording({ body }: Note): string {
  return normalizeText(body).replace(/\s+/g, " ").trim().replace(/[.。]$/, "");
}

export function sayTheSame(one: Note, other: Note): boolean {
  return wording(one) !== "" && wording(one) === wording(other);
}

/** Each block of code, and each other line that is neither blank nor indented: those belong to what is above them. */
function outlineOf({ body }: Note): string[] {
  const parts: string[] = [];
  let inCode = false;
  for (const line of splitLines(body).map(withoutLineEnding)) {
    if (inCode) parts[parts.length - 1] += `${line}\n`;
    else parts.push(`${line}\n`);
    if (isFence(line)) inCode = !inCode;
  }
  return parts.filter((part) => /^\S/.test(part));
}

/** What both bodies have, which came from their template. It serves as the base that the two lack. */
export function sharedOutline(ours: Note, theirs: Note): string {
  const outline = outlineOf(ours);
  for (const { baseStart, baseEnd } of hunksBetween(outline, outlineOf(theirs)).toReversed()) {
    outline.splice(baseStart, baseEnd - baseStart);
  }
  return outline.join("");
}

/** Each machine gave the note an id, an author and a time of its own. The remote's name it, and history has both. */
export function mergeValueMadeApart(key: string, base: unknown, ours: unknown, theirs: unknown): unknown {
  const merged = mergeValue(key, base, ours, theirs);
  if (merged !== CLASH) return merged;
  const values = [String(ours), String(theirs)];
  if (["id", "uid", "uuid"].includes(key) || values.every((value) => isProvenanceValue(key, value))) return theirs;
  if (!CREATION_STAMP.test(key) || !values.every(isTime)) return CLASH;
  return isLater(String(ours), String(theirs)) ? theirs : ours;
}
