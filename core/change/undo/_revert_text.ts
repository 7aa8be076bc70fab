// Takes one change back out of a file that has been edited since. Bytes in, bytes out.
import { type ArrayChange, diffArrays } from "diff";
import { encode } from "../../base/files.ts";
import { splitLines } from "../../formats/merge/lines.ts";
import { CLASH, hasBrokenYaml, mergeFile, mergeValue, sameValue } from "../../formats/merge/note.ts";
import { decodeNote, editFrontmatter, isMarkdown, parseNote } from "../../formats/notes/mod.ts";
import { STAND_IN_PREFIX } from "../../formats/notes/provenance_keys.ts";
import { APPROVAL_KEYS, isProvenanceKey, RESERVED_KEYS } from "../write/provenance_fields.ts";

/** A file before the change that is to go, as that change left it, and as it is now. */
export interface Versions {
  original: Uint8Array;
  written: Uint8Array;
  present: Uint8Array;
}

/** Lines of the written text, and the original lines that they replaced. */
interface Hunk {
  start: number;
  length: number;
  originalLines: string[];
}

/** Past this many differences, a change that clashes somewhere stays whole. */
const MAX_EDITS = 200;

/** In a merge a changed property beats a removed one. Here that would keep the very value that is to go. */
function revertValue(key: string, written: unknown, present: unknown, original: unknown): unknown {
  const oneLacksIt = (present === undefined) !== (original === undefined);
  const bothChanged = !sameValue(written, present) && !sameValue(written, original);
  if (!oneLacksIt || !bothChanged || [...RESERVED_KEYS, "confirmed"].includes(key)) {
    return mergeValue(key, written, present, original);
  }
  if (!Array.isArray(present ?? original)) return CLASH;
  const items = mergeValue(key, written, present ?? [], original ?? []);
  return sameValue(items, []) ? undefined : items;
}

/** Undefined when a later edit clashes with it. */
export function revertWhole(path: string, { original, written, present }: Versions): Uint8Array | undefined {
  return mergeFile(path, written, present, original, revertValue);
}

/** A diff that starts with unchanged lines gives an empty first hunk. */
function hunksOf(diff: ArrayChange<string>[]): Hunk[] {
  const hunks: Hunk[] = [];
  let line = 0;
  let hunk: Hunk | undefined;
  for (const part of diff) {
    if (!hunk) {
      hunk = { start: line, length: 0, originalLines: [] };
      hunks.push(hunk);
    }
    if (part.added) {
      hunk.originalLines.push(...part.value);
      continue;
    }
    line += part.count;
    if (part.removed) hunk.length += part.count;
    else hunk = undefined;
  }
  return hunks;
}

function linesOf(bytes: Uint8Array): string[] {
  return splitLines(decodeNote(bytes) ?? "");
}

/** Takes back each stretch of changed lines by itself, and leaves those that have been edited since. */
export function revertUntouchedHunks(path: string, { original, written, present }: Versions): Uint8Array {
  const writtenLines = linesOf(written);
  const diff = diffArrays(writtenLines, linesOf(original), { maxEditLength: MAX_EDITS }) ?? [];
  let result = present;
  for (const { start, length, originalLines } of hunksOf(diff)) {
    const withoutHunk = encode(writtenLines.toSpliced(start, length, ...originalLines).join(""));
    result = revertWhole(path, { original: withoutHunk, written, present: result }) ?? result;
  }
  return hasBrokenYaml(parseNote(path, decodeNote(result) ?? "")) ? present : result;
}

/** The reverted text, with the provenance that the file has now. */
export function withPresentProvenance(path: string, reverted: Uint8Array, present: Uint8Array): Uint8Array {
  const revertedText = decodeNote(reverted);
  const presentText = decodeNote(present);
  if (!isMarkdown(path) || revertedText === undefined || presentText === undefined) return reverted;
  const provenance = Object.entries(parseNote(path, presentText).frontmatter).filter(([key]) => isProvenanceKey(key));
  if (provenance.length === 0) return reverted;
  const absent = APPROVAL_KEYS.flatMap((key) => [key, STAND_IN_PREFIX + key]).filter((key) =>
    !provenance.some(([name]) => name.toLowerCase() === key)
  );
  return encode(editFrontmatter(revertedText, Object.fromEntries(provenance), absent));
}
