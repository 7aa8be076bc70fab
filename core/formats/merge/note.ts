import { encode, sameBytes } from "../../base/files.ts";
import { lineEndingOf } from "../../base/text.ts";
import {
  decodeNote,
  editFrontmatter,
  type Frontmatter,
  isMarkdown,
  type Note,
  parseDay,
  parseNote,
  TRUST_LEVELS,
} from "../notes/mod.ts";
import { mergeLines } from "./lines.ts";

export const CLASH = Symbol("clash");

export const sameValue = (one: unknown, other: unknown): boolean => JSON.stringify(one) === JSON.stringify(other);

function isLater(one: string, other: string): boolean {
  const [first, second] = [one, other].map((text) =>
    /:\d\d(\.\d+)? ?(Z|[+-]\d\d:?\d\d)$/.test(text) ? Date.parse(text) : NaN
  );
  return first && second ? first > second : `${parseDay(one) ?? ""} ${one}` > `${parseDay(other) ?? ""} ${other}`;
}

/** One value, three ways. `CLASH` when each side set it to something else. */
export function mergeValue(key: string, base: unknown, ours: unknown, theirs: unknown): unknown {
  if (sameValue(base, theirs) || sameValue(ours, theirs)) return ours;
  if (sameValue(base, ours)) return theirs;
  if (ours === undefined || theirs === undefined) return ours ?? theirs;
  if (Array.isArray(ours) || Array.isArray(theirs)) {
    const [was, mine, yours] = [base, ours, theirs].map((value) => [value ?? []].flat());
    const [inBase, inOurs, inTheirs] = [was, mine, yours].map((list) => {
      const items = new Set(list.map((item) => JSON.stringify(item)));
      return (item: unknown): boolean => items.has(JSON.stringify(item));
    });
    return [
      ...mine.filter((item) => inTheirs(item) || !inBase(item)),
      ...yours.filter((item) => !inOurs(item) && !inBase(item)),
    ];
  }
  const [mine, yours] = [String(ours), String(theirs)];
  if (["updated", "confirmed", "approved_at"].includes(key)) return isLater(mine, yours) ? ours : theirs;
  if (key === "trust") {
    const rank = (value: string): number => TRUST_LEVELS.findIndex((level) => level === value.toLowerCase());
    return rank(mine) < rank(yours) ? ours : theirs;
  }
  // Two agents edited it. Either name is true, and history has both.
  return key === "edited_by" ? ours : CLASH;
}

function mergeHeads(base: Note, ours: Note, theirs: Note, settle: typeof mergeValue): string | undefined {
  const [was, mine, yours] = [base, ours, theirs].map(({ text, bodyStart }) => text.slice(0, bodyStart));
  if (was === mine) return yours;
  if (was === yours || mine === yours) return mine;
  const byLine = mergeLines(was, mine, yours);
  if ([base, ours, theirs].some(hasBrokenYaml)) return byLine;

  const wanted: Frontmatter = {};
  for (const key of new Set([...Object.keys(ours.frontmatter), ...Object.keys(theirs.frontmatter)])) {
    const value = settle(key.toLowerCase(), base.frontmatter[key], ours.frontmatter[key], theirs.frontmatter[key]);
    if (value === CLASH) return undefined;
    if (value !== undefined) wanted[key] = value;
  }
  // The merge by line keeps both sides' comments and spelling, so the values are set on top of it where it is sound.
  const merged = byLine === undefined ? undefined : parseNote(ours.path, byLine);
  const sound = merged && !hasBrokenYaml(merged) && merged.body === "";
  if (!sound && commentsIn(yours).some((comment) => !was.includes(comment) && !mine.includes(comment))) {
    return undefined;
  }
  const start = sound ? merged : parseNote(ours.path, mine);
  return editFrontmatter(start.text, wanted, Object.keys(start.frontmatter).filter((key) => !(key in wanted)));
}

function commentsIn(head: string): string[] {
  const quotedOrComment = /(?<=^|[\s[,])(?:"[^"\r\n]*"|'[^'\r\n]*')|(?<=^|\s)#[^\r\n]*/gm;
  return head.match(quotedOrComment)?.filter((text) => text.startsWith("#")) ?? [];
}

export function hasBrokenYaml(note: Note): boolean {
  return note.problems.some(({ kind }) => kind === "syntax");
}

/** A three-way merge: frontmatter by key, the body by line. Undefined on a real clash. */
function mergeNote(
  path: string,
  base: string,
  ours: string,
  theirs: string,
  settle: typeof mergeValue,
): string | undefined {
  const [was, mine, yours] = [base, ours, theirs].map((text) => parseNote(path, text));
  const head = mergeHeads(was, mine, yours, settle);
  const body = mergeLines(was.body, mine.body, yours.body);
  if (head === undefined || body === undefined) return undefined;
  // A block that closed the file has no line break after it.
  return body !== "" && head.endsWith("---") ? `${head}${lineEndingOf(head)}${body}` : head + body;
}

/** Merges any file that all three sides have. Only text can merge; other bytes clash unless a side is unchanged. */
export function mergeFile(
  path: string,
  base: Uint8Array,
  ours: Uint8Array,
  theirs: Uint8Array,
  settle = mergeValue,
): Uint8Array | undefined {
  if (sameBytes(base, ours) || sameBytes(ours, theirs)) return theirs;
  if (sameBytes(base, theirs)) return ours;
  const [was, mine, yours] = [base, ours, theirs].map((bytes) => bytes.includes(0) ? undefined : decodeNote(bytes));
  if (was === undefined || mine === undefined || yours === undefined) return undefined;
  const merged = isMarkdown(path) ? mergeNote(path, was, mine, yours, settle) : mergeLines(was, mine, yours);
  return merged === undefined ? undefined : encode(merged);
}
