// Which notes name which others in their prose.
import { Thread, type ThreadService } from "../../base/thread.ts";
import { type NameSearch, namesInProse, type NameSpan } from "./_names_in_prose.ts";
import type { NoteRow } from "./_note_row.ts";
import type { Vault } from "./_vault.ts";

export interface Mention {
  to: NoteRow;
  text: string;
  offset: number;
  words: number;
  /** How many notes have this name in their prose. Shared by its mentions. */
  tally: { notes: number };
}

/** In characters. Below this, starting a second thread costs more than it saves. */
const LEAST_FOR_A_THREAD = 2_000_000;

function searchOf({ byName, notes }: Vault): NameSearch {
  return {
    names: [...byName.keys()],
    notes: Array.from(notes.values(), ({ parsed: { text, bodyStart, headings } }) => (
      { text, bodyStart, headings: headings.map(({ start, contentStart }) => [start, contentStart]) }
    )),
  };
}

/** Has a second thread do the costly part of `findMentions`. Should it fail, `findMentions` does all. */
export async function seekNamesAhead(vault: Vault, threads: ThreadService): Promise<void> {
  if (vault.notes.values().reduce((sum, { parsed }) => sum + parsed.text.length, 0) < LEAST_FOR_A_THREAD) return;
  using thread = new Thread<NameSearch, NameSpan[][]>(threads, "names");
  const reply = await thread.call(searchOf(vault));
  if ("value" in reply) vault.namesInProse = reply.value;
}

/** For each note, its first mention of each other note. A name that several notes have names none of them. */
export function findMentions(vault: Vault): Map<NoteRow, Mention[]> {
  const spans = vault.namesInProse ??= namesInProse(searchOf(vault));
  const tallies = new Map<string, Mention["tally"]>();
  return new Map(
    vault.notes.values().map((note, n) => {
      const found = new Map<NoteRow, Mention>();
      for (const [name, offset, end, words] of spans[n]) {
        const [to, other] = vault.byName.get(name)!;
        if (other || to === note || found.has(to)) continue;
        const tally = tallies.getOrInsert(name, { notes: 0 });
        tally.notes++;
        found.set(to, { to, text: note.parsed.text.slice(offset, end).normalize(), offset, words, tally });
      }
      return [note, [...found.values()]];
    }),
  );
}
