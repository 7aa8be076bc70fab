import { decodeNote, isMarkdown, type Note, parseNote } from "../../formats/notes/mod.ts";
import type { Change } from "../plan.ts";

/** A change with both its sides parsed. For a moved file, the old side is the file that it was. */
export interface Revision {
  change: Change;
  previous?: Uint8Array;
  was?: Note;
  is?: Note;
}

export function noteIn(path: string, bytes: Uint8Array | undefined): Note | undefined {
  const text = bytes && isMarkdown(path) ? decodeNote(bytes) : undefined;
  return text === undefined ? undefined : parseNote(path, text);
}

export function revisionsOf(changes: Change[]): Revision[] {
  const byPath = new Map(changes.map((change) => [change.path, change]));
  return changes.map((change) => {
    const source = byPath.get(change.movedFrom ?? change.path) ?? change;
    const previous = source.before;
    return { change, previous, was: noteIn(source.path, previous), is: noteIn(change.path, change.after) };
  });
}
