import { decodeNote, isMarkdown, type Note, parseNote } from "../../formats/notes/mod.ts";
import { parseLeniently } from "../../formats/notes/privacy.ts";
import type { Change } from "../plan.ts";

/** A change with both its sides parsed. For a moved file, the old side is the file at its old path. */
export interface Revision {
  change: Change;
  oldBytes?: Uint8Array;
  oldNote?: Note;
  newNote?: Note;
  /** The note of `change.takenFrom`. */
  sourceNote?: Note;
}

/** Undefined when there are no bytes, or they are not UTF-8 Markdown. */
export function noteIn(path: string, bytes: Uint8Array | undefined): Note | undefined {
  const text = bytes && isMarkdown(path) ? decodeNote(bytes) : undefined;
  return text === undefined ? undefined : parseNote(path, text);
}

export function revisionsOf(changes: Change[]): Revision[] {
  const byPath = new Map(changes.map((change) => [change.path, change]));
  return changes.map((change) => {
    const source = byPath.get(change.movedFrom ?? change.path) ?? change;
    return {
      change,
      oldBytes: source.before,
      oldNote: noteIn(source.path, source.before),
      newNote: noteIn(change.path, change.after),
      sourceNote: change.takenFrom && parseLeniently(change.takenFrom.path, change.takenFrom.bytes),
    };
  });
}
