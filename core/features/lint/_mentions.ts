// Which notes name which others in their prose.
import { Thread, type ThreadService } from "../../base/thread.ts";
import { warn } from "../../base/warn.ts";
import { type NameSearch, namesInProse, type NameSpan } from "./_names_in_prose.ts";
import type { NoteRow } from "./_note_row.ts";
import type { Vault } from "./_vault.ts";

export interface Mention {
  to: NoteRow;
  text: string;
  offset: number;
  words: number;
  /** How many notes have this name in their prose. Shared by its mentions. */
  usage: { notes: number };
}

/** With less text than this, starting a second thread costs more than it saves. */
const MIN_CHARACTERS_FOR_THREAD = 2_000_000;

function nameSearchFor({ byName, notes }: Vault): NameSearch {
  return {
    names: [...byName.keys()],
    notes: Array.from(notes.values(), ({ parsed: { text, bodyStart, headings } }) => (
      { text, bodyStart, headings: headings.map(({ start, contentStart }) => [start, contentStart]) }
    )),
  };
}

/** Does the costly part of `findMentions` in a second thread. If that fails, `findMentions` does it itself. */
export async function searchNamesInThread(vault: Vault, threads: ThreadService): Promise<void> {
  const characters = vault.notes.values().reduce((sum, { parsed }) => sum + parsed.text.length, 0);
  if (characters < MIN_CHARACTERS_FOR_THREAD) return;
  using thread = new Thread<NameSearch, NameSpan[][]>(threads, "names");
  const reply = await thread.call(nameSearchFor(vault));
  if ("value" in reply) vault.namesInProse = reply.value;
  else warn("Lint went on without its second thread", reply.failure);
}

/** For each note, its first mention of each other note. A name that several notes share counts for none of them. */
export function findMentions(vault: Vault): Map<NoteRow, Mention[]> {
  vault.namesInProse ??= namesInProse(nameSearchFor(vault));
  const usageByName = new Map<string, Mention["usage"]>();
  const mentions = new Map<NoteRow, Mention[]>();
  for (const [index, note] of [...vault.notes.values()].entries()) {
    const byTarget = new Map<NoteRow, Mention>();
    for (const [name, offset, end, words] of vault.namesInProse[index]) {
      const candidates = vault.byName.get(name)!;
      const to = candidates[0];
      if (candidates.length > 1 || to === note || byTarget.has(to)) continue;
      const usage = usageByName.getOrInsert(name, { notes: 0 });
      usage.notes++;
      const text = note.parsed.text.slice(offset, end).normalize();
      byTarget.set(to, { to, text, offset, words, usage });
    }
    mentions.set(note, [...byTarget.values()]);
  }
  return mentions;
}
