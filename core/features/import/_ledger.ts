// What earlier imports brought in. Each note carries its own marks, so they follow it through moves, syncs and undo.
import { digest, encode } from "../../base/files.ts";
import { stringsOf } from "../../formats/notes/mod.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { loadNote, type NoteFile } from "../../store/brain/find_note.ts";
import type { NoteIndex } from "../../store/index/mod.ts";
import { type Format, type Item, versionOf } from "./_item.ts";

export const FORMAT_KEY = "imported_from";
export const MARKS_KEY = "import_marks";

const shortHash = async (text: string): Promise<string> => (await digest(encode(text))).slice(0, 16);

/** Which item it is, a dash, and which version of it. */
export async function markOf(item: Item): Promise<string> {
  return (await Promise.all([shortHash(item.key), shortHash(versionOf(item))])).join("-");
}

export const marksIn = ({ note }: NoteFile): string[] => stringsOf(note.frontmatter[MARKS_KEY]);
export const identityIn = (mark: string): string => mark.split("-")[0];

/** The notes of each item, the latest first. Forgotten ones count, so that an import does not bring them back. */
export function importedNotes(brain: Brain, index: NoteIndex, formats: Set<Format>): Map<string, NoteFile[]> {
  const notes = new Map<string, NoteFile[]>();
  const rows = [...formats].flatMap((format) => index.notes({ where: [[FORMAT_KEY, format]], includeArchived: true }));
  for (const row of rows.sort((a, b) => Number(!!a.supersededBy) - Number(!!b.supersededBy))) {
    const file = loadNote(brain, row.path);
    for (const identity of new Set(marksIn(file).map(identityIn))) notes.getOrInsert(identity, []).push(file);
  }
  return notes;
}
