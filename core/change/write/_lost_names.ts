// A withheld note's names are masked in other notes only while it goes by them.
import { decode, readBytes } from "../../base/files.ts";
import { foldName, type Note } from "../../formats/notes/mod.ts";
import { allNamesOf, isPrivate, parseLeniently } from "../../formats/notes/privacy.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { fold } from "../../store/index/mod.ts";
import { PrivateNames } from "../../store/search/private_names.ts";
import type { Revision } from "./revision.ts";

function lettersOf(text: string): string {
  return fold(text).replace(/[^\p{L}\p{N}]+/gu, "");
}

/**
 * Whether the note loses a name that another one, which may be sent, still spells after these changes. The index knows
 * only whole words, so this reads the notes. It does so only when such a note is renamed.
 */
export async function losesMentionedName(brain: Brain, old: Note, renamed: Note, all: Revision[]): Promise<boolean> {
  const kept = new Set(allNamesOf(renamed).map(foldName));
  const lost = allNamesOf(old).filter((name) => !kept.has(foldName(name)));
  if (lost.length === 0) return false;
  const names = new PrivateNames();
  for (const name of lost) names.add(name);
  const spellings = lost.map(lettersOf);

  const index = await brain.index();
  const unreadable = new Set(index.problems().map(({ path }) => path));
  // A link that follows the move no longer holds the name.
  const changed = new Map(all.map(({ change }) => [change.path, change.after]));
  return index.notes({}).some(({ path, private: isMarked }) => {
    if (isMarked || path === old.path || unreadable.has(path)) return false;
    const bytes = changed.has(path) ? changed.get(path) : readBytes(`${brain.root}/${path}`);
    const letters = lettersOf(decode(bytes ?? new Uint8Array()));
    if (!bytes || !spellings.some((spelling) => letters.includes(spelling))) return false;
    const note = parseLeniently(path, bytes);
    return !isPrivate(note) && names.mentionsIn(`${note.title}\n${note.body}`).length > 0;
  });
}
