// Merging what two machines made of one file.
import { decode, encode } from "../../base/files.ts";
import { isMapping, parseJson } from "../../base/json.ts";
import { Problem } from "../../base/problem.ts";
import { withLineEnding } from "../../base/text.ts";
import { HIDDEN_SECTION } from "../config/hidden_list.ts";
import { decodeNote, isMarkdown, type Note, parseNote } from "../notes/mod.ts";
import { settleEverydayEdits } from "./additions.ts";
import { mergeHiddenSection } from "./hidden_section.ts";
import { splitLines } from "./lines.ts";
import { isDailyNote, mergeValueMadeApart, sayTheSame, sharedOutline } from "./made_apart.ts";
import { CLASH, hasBrokenYaml, mergeFile, mergeValue, sameValue } from "./note.ts";
import { withWeakerProvenance } from "./provenance.ts";

function jsonIn(bytes: Uint8Array): unknown {
  return parseJson(decode(bytes));
}

/** A merge by line knows nothing of brackets and commas, so its result is checked. */
export function isBrokenJson(path: string, merged: Uint8Array): boolean {
  return /\.(json|canvas)$/i.test(path) && jsonIn(merged) === undefined;
}

function mergeObjects(base: unknown, ours: unknown, theirs: unknown): unknown {
  if (!isMapping(ours) || !isMapping(theirs) || sameValue(ours, theirs)) return mergeValue("", base, ours, theirs);
  const entries = Object.keys({ ...theirs, ...ours })
    .map((key) => [key, mergeObjects(isMapping(base) ? base[key] : undefined, ours[key], theirs[key])]);
  return entries.some(([, value]) => value === CLASH) ? CLASH : Object.fromEntries(entries);
}

/** Settings in JSON, key by key. */
export function mergeSettings(
  base: Uint8Array | undefined,
  ours: Uint8Array,
  theirs: Uint8Array,
): Uint8Array | undefined {
  const sides = [base && jsonIn(base), jsonIn(ours), jsonIn(theirs)];
  const hidden = mergeHiddenSection(sides[0], sides[1], sides[2]);
  // With the same section on every side, it cannot clash.
  const [baseSettings, ourSettings, theirSettings] = sides.map((side) =>
    isMapping(side) ? { ...side, [HIDDEN_SECTION]: hidden } : side
  );
  const merged = mergeObjects(baseSettings, ourSettings, theirSettings);
  return isMapping(merged) ? encode(JSON.stringify(merged, null, 2) + "\n") : undefined;
}

/** Their lines, then those that we added. Undefined unless both are text. */
export function mergeByUnion(
  base: Uint8Array | undefined,
  ours: Uint8Array,
  theirs: Uint8Array,
): Uint8Array | undefined {
  if ([ours, theirs].some((bytes) => decodeNote(bytes) === undefined)) return undefined;
  const baseLines = base ? splitLines(decode(base)) : [];
  const theirLines = splitLines(decode(theirs));
  const known = new Set([...baseLines, ...theirLines].map((line) => line.trimEnd()));
  const ourAdditions = splitLines(decode(ours)).filter((line) => !known.has(line.trimEnd()));
  const lines = [...theirLines, ...ourAdditions].map((line) => line.endsWith("\n") ? line : `${line}\n`);
  return encode(lines.join(""));
}

/** Without what differs only by how a file was saved: the BOM and the line endings. */
function normalized(text: string): string {
  return withLineEnding(text.replace(/^\ufeff/, ""), "\n");
}

/** Of two notes that were created apart: whether they have nothing but their name in common. */
function areUnrelated(ours: Note, theirs: Note): boolean {
  return ours.body.trim() !== "" && theirs.body.trim() !== "" && ours.id !== theirs.id;
}

function mergeMadeApart(path: string, ours: Note, theirs: Note): Uint8Array | undefined {
  const merge = (base: string): Uint8Array | undefined =>
    mergeFile(path, encode(base), encode(ours.text), encode(theirs.text), mergeValueMadeApart, settleEverydayEdits);
  // With our body as the base, theirs is the one that stays.
  if (sayTheSame(ours, theirs)) return merge(ours.body);
  if (isDailyNote(path)) return merge(sharedOutline(ours, theirs));
  if (areUnrelated(ours, theirs)) return undefined;
  return mergeFile(path, new Uint8Array(), encode(ours.text), encode(theirs.text));
}

/** Undefined on a conflict. With no `base`, each side made the file by itself. */
export function mergeSides(
  path: string,
  base: Uint8Array | undefined,
  ours: Uint8Array,
  theirs: Uint8Array,
): Uint8Array | undefined {
  const ourText = decodeNote(ours);
  const theirText = decodeNote(theirs);
  if (ourText === undefined || theirText === undefined) return undefined;
  if (normalized(ourText) === normalized(theirText)) return theirs;
  try {
    if (!isMarkdown(path)) {
      const merged = mergeFile(path, base ?? new Uint8Array(), ours, theirs);
      return merged && !isBrokenJson(path, merged) ? merged : undefined;
    }
    const ourNote = parseNote(path, ourText);
    const theirNote = parseNote(path, theirText);
    const merged = base
      ? mergeFile(path, base, ours, theirs, mergeValue, settleEverydayEdits)
      : mergeMadeApart(path, ourNote, theirNote);
    if (!merged) return undefined;
    const mergedNote = parseNote(path, decodeNote(merged)!);
    const mergeBrokeYaml = hasBrokenYaml(mergedNote) && !hasBrokenYaml(ourNote) && !hasBrokenYaml(theirNote);
    if (mergeBrokeYaml) return undefined;
    const text = withWeakerProvenance(mergedNote, [ourNote, theirNote]);
    return text === undefined ? undefined : encode(text);
  } catch (error) {
    // Frontmatter that cannot be edited safely. Both texts are kept.
    if (error instanceof Problem) return undefined;
    throw error;
  }
}
