// Finds the private notes, with those that the index does not know to be so.
import { decode, isFileSystemError, readBytes, statOf } from "../../base/files.ts";
import { generatedPaths } from "../../formats/config/brain_config.ts";
import { baseName, isMarkdown, type Note } from "../../formats/notes/mod.ts";
import { allNamesOf, isPrivate, parseLeniently } from "../../formats/notes/privacy.ts";
import type { Brain } from "../../store/brain/brain.ts";
import type { NoteIndex } from "../../store/index/mod.ts";
import { findPhrase } from "../../store/search/mod.ts";

/** Undefined when the file is gone, or is not ours to read. */
export function readLeniently({ root }: Brain, path: string): Note | undefined {
  try {
    const bytes = statOf(`${root}/${path}`)?.isFile ? readBytes(`${root}/${path}`) : undefined;
    return bytes && parseLeniently(path, bytes);
  } catch (error) {
    if (isFileSystemError(error)) return undefined;
    throw error;
  }
}

/** A look at the file that is much quicker than parsing it. */
function mayMatch({ root }: Brain, path: string, pattern: RegExp): boolean {
  try {
    const bytes = statOf(`${root}/${path}`)?.isFile ? readBytes(`${root}/${path}`) : undefined;
    return bytes !== undefined && (bytes.includes(0) || pattern.test(decode(bytes)));
  } catch (error) {
    if (isFileSystemError(error)) return true;
    throw error;
  }
}

/** The paths of the private notes: those marked so, in any way that people write it, and outside the note folders too. */
export function privateNotes(brain: Brain, index: NoteIndex): Set<string> {
  const rows = index.notes({ includeArchived: true });
  const found = new Set(rows.filter((row) => row.private).map(({ path }) => path));
  const indexed = new Set(rows.map(({ path }) => path));
  const unindexed = index.filesByVisibility().visible.filter((path) => isMarkdown(path) && !indexed.has(path));
  const generated = generatedPaths(brain.config);
  const candidates = new Set([
    ...index.problems().map(({ path }) => path).filter((path) => indexed.has(path)),
    ...findPhrase(index, "private", rows.length).map(({ path }) => path),
    ...unindexed.filter((path) => !generated.includes(path) && mayMatch(brain, path, /private/i)),
  ]);
  for (const path of candidates.difference(found)) {
    const note = readLeniently(brain, path);
    // A note that cannot be read may say that it is private.
    if (!note || isPrivate(note)) found.add(path);
  }
  return found;
}

/** The file is read only where it may have names that the index lacks. */
export function namesOfNotes(brain: Brain, index: NoteIndex, paths: Iterable<string>): string[] {
  const unreadable = new Set(index.problems().map(({ path }) => path));
  return [...paths].flatMap((path) => {
    const known = index.namesOf(path);
    const isWhole = known.length > 0 && !unreadable.has(path) && !mayMatch(brain, path, /alias|title[ \t]*(?:::|=)/i);
    const note = isWhole ? undefined : readLeniently(brain, path);
    return [baseName(path), ...known, ...note ? allNamesOf(note) : []];
  });
}
