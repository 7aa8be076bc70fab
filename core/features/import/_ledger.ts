// What earlier imports brought in.
// Each note carries its items' fingerprints, which follow it through moves, syncs and undo.
import { digest, encode } from "../../base/files.ts";
import { stringsOf } from "../../formats/notes/mod.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { loadNote, type NoteFile } from "../../store/brain/find_note.ts";
import type { NoteIndex } from "../../store/index/mod.ts";
import { type Format, type Item, versionOf } from "./_item.ts";

export const FORMAT_KEY = "imported_from";
export const FINGERPRINTS_KEY = "import_marks";

const HASH_LENGTH = 16;

async function shortHash(text: string): Promise<string> {
  const hash = await digest(encode(text));
  return hash.slice(0, HASH_LENGTH);
}

/** Which item it is, a dash, and which version of it. */
export async function fingerprintOf(item: Item): Promise<string> {
  const [id, version] = await Promise.all([shortHash(item.key), shortHash(versionOf(item))]);
  return `${id}-${version}`;
}

export function itemIdOf(fingerprint: string): string {
  return fingerprint.split("-")[0];
}

export function fingerprintsIn({ note }: NoteFile): string[] {
  return stringsOf(note.frontmatter[FINGERPRINTS_KEY]);
}

/** The notes of each item, the latest first. Forgotten ones count, so that an import does not bring them back. */
export function importedNotes(brain: Brain, index: NoteIndex, formats: Set<Format>): Map<string, NoteFile[]> {
  const notes = new Map<string, NoteFile[]>();
  const rows = [...formats].flatMap((format) => index.notes({ where: [[FORMAT_KEY, format]], includeArchived: true }));
  const { current = [], superseded = [] } = Object.groupBy(rows, (row) => row.supersededBy ? "superseded" : "current");
  for (const row of [...current, ...superseded]) {
    const file = loadNote(brain, row.path);
    const ids = new Set(fingerprintsIn(file).map(itemIdOf));
    for (const id of ids) notes.getOrInsert(id, []).push(file);
  }
  return notes;
}
