// A move writes no text, yet it can put an agent's words into recall: as a new name, a link or a kind of memory.
import { foldName, type Note } from "../../formats/notes/mod.ts";
import { ARCHIVE, isInFolder, isMemory, kindOf, RULES } from "../../formats/paths/layout.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { isProvenanceKey } from "./provenance_fields.ts";
import type { Revision } from "./revision.ts";

/** The words in all that a move can change of a note: its path and its links. */
function wordsOfNames({ path, links }: Note): Set<string> {
  const targets = links.filter(({ property = "" }) => !isProvenanceKey(property)).map(({ target }) => target);
  const names = foldName([path, ...targets].join(" "));
  return new Set(names.match(/[\p{L}\p{N}]+/gu));
}

/** Whether a move or a link rewrite counts as the agent's edit of this note. */
export function rewordsMemory({ change, oldNote, newNote }: Revision, isInfluenced: boolean): boolean {
  if (!change.verbatim || !oldNote || !newNote) return false;
  // The user confirms every change in these two places, and recall gives no low-trust note.
  if (isInFolder(change.path, RULES) || isInFolder(change.path, ARCHIVE) || oldNote.trust === "low") return false;
  const isMove = change.movedFrom !== undefined;
  if (isMove && isMemory(newNote) && (!isMemory(oldNote) || kindOf(oldNote) !== kindOf(newNote))) return true;
  // Recall gives any note that bears on the task, under its name.
  const mayBeGiven = isMemory(newNote) || (isMove && isInfluenced);
  return mayBeGiven && !wordsOfNames(newNote).isSubsetOf(wordsOfNames(oldNote));
}

/**
 * The notes, of low trust or influenced, whose names a link rewrite puts into a memory. Its writer need not have read
 * them: mending or lengthening a link takes the name from the disk.
 */
export async function outsideNamesLinked(brain: Brain, revisions: Revision[]): Promise<string[]> {
  const reworded = revisions.filter((revision) => rewordsMemory(revision, false));
  if (reworded.length === 0) return [];
  const index = await brain.index();
  const linked = reworded.flatMap(({ change, oldNote, newNote }) => {
    const known = new Set(oldNote?.links.map(({ target }) => target));
    const added = newNote?.links.filter(({ target, property }) => property === undefined && !known.has(target)) ?? [];
    return added.flatMap((link) => index.note(index.resolve(link, change.path) ?? "") ?? []);
  });
  return linked.filter(({ trust, influenced }) => trust === "low" || influenced).map(({ path }) => path);
}
