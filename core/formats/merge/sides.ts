// Merging what two machines made of one file.
import { encode } from "../../base/files.ts";
import { Problem } from "../../base/problem.ts";
import { withLineEnding } from "../../base/text.ts";
import {
  decodeNote,
  editFrontmatter,
  type Frontmatter,
  isMarkdown,
  type Note,
  parseNote,
  TRUST_LEVELS,
} from "../notes/mod.ts";
import { splitLines } from "./lines.ts";
import { CLASH, hasBrokenYaml, mergeFile, mergeValue, sameValue } from "./note.ts";

/** From the least trusted. */
const ORIGINS = ["ingest", "agent", "human"];

function least(sides: Note[], rank: (side: Note) => number): Note {
  return rank(sides[0]) <= rank(sides[1]) ? sides[0] : sides[1];
}

/** Neither side's writer, nor whoever approved it, saw the merged text. So it gets the weaker of each mark. */
export function withWeakerMarks(merged: Note, sides: Note[]): string | undefined {
  const spelled = (note: Note, key: string): string =>
    Object.keys(note.frontmatter).find((one) => one.toLowerCase() === key) ?? key;
  const valueIn = (note: Note, key: string): unknown => note.frontmatter[spelled(note, key)];
  const { origin } = least(sides, ({ origin }) => ORIGINS.indexOf(origin.split(":")[0]));
  const { trust } = least(sides, ({ trust }) => TRUST_LEVELS.indexOf(trust));
  // What policy alone approved waits for review, so that mark outweighs having none.
  const approver = least(sides, ({ approvedBy }) => approvedBy === "user" ? 2 : approvedBy ? 0 : 1);
  const editor = sides.find(({ editedBy }) => editedBy);
  const influences = [...new Set(sides.flatMap(({ influencedBy }) => influencedBy))];
  const marks = Object.entries<unknown>({
    ...origin.split(":")[0] !== merged.origin.split(":")[0] && { origin },
    ...trust !== merged.trust && { trust },
    ...editor && !merged.editedBy && { edited_by: editor.editedBy },
    ...influences.some((link) => !merged.influencedBy.includes(link)) && { influenced_by: influences },
    ...approver.approvedBy !== merged.approvedBy &&
      { approved_by: approver.approvedBy, approved_at: valueIn(approver, "approved_at") },
  }).map(([key, value]) => [spelled(merged, key), value] as const);
  if (marks.length === 0) return merged.text;
  if (hasBrokenYaml(merged)) return undefined;
  const removed = marks.filter(([, value]) => value === undefined).map(([key]) => key);
  return editFrontmatter(merged.text, Object.fromEntries(marks.filter(([, value]) => value !== undefined)), removed);
}

function parseJson(bytes: Uint8Array): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    return undefined;
  }
}

/** Joining lines knows nothing of brackets and commas. */
export function isSpoiledJson(path: string, joined: Uint8Array): boolean {
  return /\.(json|canvas)$/i.test(path) && parseJson(joined) === undefined;
}

const isObject = (value: unknown): value is Frontmatter =>
  typeof value === "object" && value !== null && !Array.isArray(value);

function mergeObjects(base: unknown, ours: unknown, theirs: unknown): unknown {
  if (!isObject(ours) || !isObject(theirs) || sameValue(ours, theirs)) return mergeValue("", base, ours, theirs);
  const entries = Object.keys({ ...theirs, ...ours })
    .map((key) => [key, mergeObjects(isObject(base) ? base[key] : undefined, ours[key], theirs[key])]);
  return entries.some(([, value]) => value === CLASH) ? CLASH : Object.fromEntries(entries);
}

/** Settings in JSON, key by key. */
export function mergeSettings(
  base: Uint8Array | undefined,
  ours: Uint8Array,
  theirs: Uint8Array,
): Uint8Array | undefined {
  const merged = mergeObjects(base && parseJson(base), parseJson(ours), parseJson(theirs));
  return isObject(merged) ? encode(JSON.stringify(merged, null, 2) + "\n") : undefined;
}

/** Their lines, then those that we added. Undefined unless both are text. */
export function mergeByUnion(
  base: Uint8Array | undefined,
  ours: Uint8Array,
  theirs: Uint8Array,
): Uint8Array | undefined {
  if ([ours, theirs].some((bytes) => decodeNote(bytes) === undefined)) return undefined;
  const [was, mine, yours] = [base, ours, theirs].map((bytes) => splitLines(new TextDecoder().decode(bytes)));
  const known = new Set([...was, ...yours].map((line) => line.trimEnd()));
  const lines = [...yours, ...mine.filter((line) => !known.has(line.trimEnd()))];
  return encode(lines.map((line) => line.endsWith("\n") ? line : `${line}\n`).join(""));
}

/** Undefined on a real clash. With no `base`, each side made the file by itself. */
export function mergeSides(
  path: string,
  base: Uint8Array | undefined,
  ours: Uint8Array,
  theirs: Uint8Array,
): Uint8Array | undefined {
  const [mine, yours] = [ours, theirs].map(decodeNote);
  if (mine === undefined || yours === undefined) return undefined;
  const plain = (text: string): string => withLineEnding(text.replace(/^\ufeff/, ""), "\n");
  if (plain(mine) === plain(yours)) return theirs;
  try {
    const merged = mergeFile(path, base ?? new Uint8Array(), ours, theirs);
    if (!merged || isSpoiledJson(path, merged)) return undefined;
    if (!isMarkdown(path)) return merged;
    const [note, ...sides] = [decodeNote(merged)!, mine, yours].map((text) => parseNote(path, text));
    // Two notes that only share a name, or a merge that spoils frontmatter which both sides could read.
    if (!base && sides.every(({ body }) => body.trim() !== "") && sides[0].id !== sides[1].id) return undefined;
    if (hasBrokenYaml(note) && !sides.some(hasBrokenYaml)) return undefined;
    const text = withWeakerMarks(note, sides);
    return text === undefined ? undefined : encode(text);
  } catch (error) {
    // Frontmatter that cannot be edited safely. Both texts are kept.
    if (error instanceof Problem) return undefined;
    throw error;
  }
}
