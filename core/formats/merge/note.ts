// The three-way merge of one file: a note's frontmatter by key, and all other text by line.
import { encode, sameBytes } from "../../base/files.ts";
import { toList } from "../../base/json.ts";
import { lineEndingOf } from "../../base/text.ts";
import {
  decodeNote,
  editFrontmatter,
  type Frontmatter,
  isMarkdown,
  type Note,
  parseNote,
  TRUST_LEVELS,
} from "../notes/mod.ts";
import { isProvenanceValue, STAND_IN_PREFIX, usualKey } from "../notes/provenance_keys.ts";
import { mergeLines, type Settler } from "./lines.ts";
import { areStamps, isLater, isTime } from "./stamps.ts";

export const CLASH = Symbol("clash");

/** When both sides set one of these, the later date wins. */
const LATEST_WINS = ["updated", "confirmed", "approved_at"];

type ValueMerger = (key: string, base: unknown, ours: unknown, theirs: unknown) => unknown;

export function sameValue(one: unknown, other: unknown): boolean {
  return JSON.stringify(one) === JSON.stringify(other);
}

function membershipTest(value: unknown): (item: unknown) => boolean {
  const items = new Set(toList(value).map((item) => JSON.stringify(item)));
  return (item) => items.has(JSON.stringify(item));
}

/** Our items that they did not remove, then the items that they added. */
function mergeLists(base: unknown, ours: unknown, theirs: unknown): unknown[] {
  const inBase = membershipTest(base);
  const inOurs = membershipTest(ours);
  const inTheirs = membershipTest(theirs);
  const kept = toList(ours).filter((item) => inTheirs(item) || !inBase(item));
  const added = toList(theirs).filter((item) => !inOurs(item) && !inBase(item));
  return [...kept, ...added];
}

function trustRank(value: unknown): number {
  return TRUST_LEVELS.findIndex((level) => level === String(value).toLowerCase());
}

/** One value, three ways. `CLASH` when each side set it to something else. */
export function mergeValue(key: string, base: unknown, ours: unknown, theirs: unknown): unknown {
  if (sameValue(base, theirs) || sameValue(ours, theirs)) return ours;
  if (sameValue(base, ours)) return theirs;
  if (ours === undefined || theirs === undefined) return ours ?? theirs;
  if (Array.isArray(ours) || Array.isArray(theirs)) return mergeLists(base, ours, theirs);
  // The user may keep text of their own under any of these keys, and then neither value may be dropped.
  const values = [ours, theirs].filter((value) => value !== null && value !== "").map(String);
  const isStamp = LATEST_WINS.includes(key) ? values.every(isTime) : areStamps(key, String(ours), String(theirs));
  if (isStamp) return isLater(String(ours), String(theirs)) ? ours : theirs;
  const areCounts = key === "confirmations" && values.every((value) => /^\d+$/.test(value));
  if (areCounts) return Number(ours) > Number(theirs) ? ours : theirs;
  if (!values.every((value) => isProvenanceValue(key, value))) return CLASH;
  if (key === "trust") return trustRank(ours) < trustRank(theirs) ? ours : theirs;
  // Two agents edited it. Either name is true, and history has both.
  if (key === "edited_by") return ours;
  return CLASH;
}

/** Undefined when a property clashes. */
function mergeProperties(base: Note, ours: Note, theirs: Note, merge: ValueMerger): Frontmatter | undefined {
  const merged: Frontmatter = {};
  for (const key of new Set([...Object.keys(ours.frontmatter), ...Object.keys(theirs.frontmatter)])) {
    const value = merge(usualKey(key), base.frontmatter[key], ours.frontmatter[key], theirs.frontmatter[key]);
    if (value === CLASH) return undefined;
    if (value !== undefined) merged[key] = value;
  }
  return merged;
}

/** All that comes before the body. */
function headOf({ text, bodyStart }: Note): string {
  return text.slice(0, bodyStart);
}

function withExactly(note: Note, properties: Frontmatter): string {
  const removed = Object.keys(note.frontmatter).filter((key) => !(key in properties));
  return editFrontmatter(note.text, properties, removed);
}

function mergeHeads(base: Note, ours: Note, theirs: Note, merge: ValueMerger): string | undefined {
  const baseHead = headOf(base);
  const ourHead = headOf(ours);
  const theirHead = headOf(theirs);
  if (baseHead === ourHead) return theirHead;
  if (baseHead === theirHead || ourHead === theirHead) return ourHead;
  const byLine = mergeLines(baseHead, ourHead, theirHead);
  if ([base, ours, theirs].some(hasBrokenYaml)) return byLine;

  const properties = mergeProperties(base, ours, theirs, merge);
  if (!properties) return undefined;
  // The merge by line keeps both sides' comments and spelling, so the values are set on top of it when it parses.
  if (byLine !== undefined) {
    const merged = parseNote(ours.path, byLine);
    if (!hasBrokenYaml(merged) && merged.body === "") return withExactly(merged, properties);
  }
  const losesComment = commentsIn(theirHead).some((comment) =>
    !baseHead.includes(comment) && !ourHead.includes(comment)
  );
  return losesComment ? undefined : withExactly(parseNote(ours.path, ourHead), properties);
}

function commentsIn(head: string): string[] {
  const quotedOrComment = /(?<=^|[\s[,])(?:"[^"\r\n]*"|'[^'\r\n]*')|(?<=^|\s)#[^\r\n]*/gm;
  // In TOML, provenance is kept in comments, and those are merged as properties.
  const isComment = (text: string): boolean => text.startsWith("#") && !text.startsWith(`# ${STAND_IN_PREFIX}`);
  return head.match(quotedOrComment)?.filter(isComment) ?? [];
}

export function hasBrokenYaml(note: Note): boolean {
  return note.problems.some(({ kind }) => kind === "syntax");
}

/** Undefined on a conflict. */
function mergeNote(base: Note, ours: Note, theirs: Note, merge: ValueMerger, settle?: Settler): string | undefined {
  const head = mergeHeads(base, ours, theirs, merge);
  const body = mergeLines(base.body, ours.body, theirs.body, settle);
  if (head === undefined || body === undefined) return undefined;
  // Frontmatter that closed the file has no line break after it.
  const gap = body !== "" && /(?:---|\+\+\+|\})$/.test(head) ? lineEndingOf(head) : "";
  return head + gap + body;
}

function textUnlessBinary(bytes: Uint8Array): string | undefined {
  return bytes.includes(0) ? undefined : decodeNote(bytes);
}

/** Merges any file that all three sides have. Only text can merge; other bytes clash unless a side is unchanged. */
export function mergeFile(
  path: string,
  base: Uint8Array,
  ours: Uint8Array,
  theirs: Uint8Array,
  merge: ValueMerger = mergeValue,
  settle?: Settler,
): Uint8Array | undefined {
  if (sameBytes(base, ours) || sameBytes(ours, theirs)) return theirs;
  if (sameBytes(base, theirs)) return ours;
  const baseText = textUnlessBinary(base);
  const ourText = textUnlessBinary(ours);
  const theirText = textUnlessBinary(theirs);
  if (baseText === undefined || ourText === undefined || theirText === undefined) return undefined;
  const merged = isMarkdown(path)
    ? mergeNote(parseNote(path, baseText), parseNote(path, ourText), parseNote(path, theirText), merge, settle)
    : mergeLines(baseText, ourText, theirText);
  return merged === undefined ? undefined : encode(merged);
}
