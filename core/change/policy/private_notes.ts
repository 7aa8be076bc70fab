// Finds the private notes, with those that the index does not know to be so.
import { isFileSystemError, readBytes, statOf } from "../../base/files.ts";
import { baseName, type Note } from "../../formats/notes/mod.ts";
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

/** The Markdown files that may be private without the index's knowing. */
function candidates(index: NoteIndex, noteCount: number): string[] {
  const unreadable = index.problems().map(({ path }) => path);
  const sayingPrivate = findPhrase(index, "private", noteCount).map(({ path }) => path);
  return [...unreadable, ...sayingPrivate];
}

/** The private notes, or those among `paths`, each with a function that gives its names. */
export function privateNotes(brain: Brain, index: NoteIndex, paths?: string[]): Map<string, () => string[]> {
  const wanted = paths && new Set(paths);
  const found = new Map<string, () => string[]>();
  function namesOnDisk(path: string): string[] {
    const note = readLeniently(brain, path);
    return note ? allNamesOf(note) : [baseName(path)];
  }

  const rows = index.notes({ includeArchived: true });
  for (const { path } of rows.filter((row) => row.private)) found.set(path, () => namesOnDisk(path));
  for (const path of candidates(index, rows.length)) {
    if (found.has(path) || wanted?.has(path) === false) continue;
    const note = readLeniently(brain, path);
    // A note that cannot be read may say that it is private.
    if (!note || isPrivate(note)) found.set(path, () => namesOnDisk(path));
  }
  return found;
}
