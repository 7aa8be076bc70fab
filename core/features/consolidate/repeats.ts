// What a brain says more than once, found in the texts that the index already holds.
import { isInstructionFile } from "../../change/policy/places.ts";
import { conflictOf, type Day } from "../../formats/notes/mod.ts";
import { kindOf, liesIn, RAW } from "../../formats/paths/layout.ts";
import { type NoteIndex, type NoteRow, type TextReader, WordCounter } from "../../store/index/mod.ts";
import { terms } from "../../store/search/mod.ts";
import { type Group, groupAlike } from "./_similar.ts";

/** A note's body, or one line of it. */
export interface Passage {
  n: number;
  row: NoteRow;
  /** Counts from 0 in the body. */
  line?: number;
  terms: Int32Array;
}

export interface Repeats {
  /** Whole notes of one scope, memories before other notes, and the surest first. */
  duplicates: Group<Passage>[];
  /** Lines that several episodes hold, one for each episode, the most repeated first. */
  episodes: Group<Passage>[];
}

/** Fewer terms than this make a heading or a label, not a thing that happened. */
const LEAST_LINE_TERMS = 3;
/** A memory may be two words long. Any other note that short is a stub, and alike only by chance. */
const LEAST_NOTE_TERMS = 4;
const MOST_LINES = 200;
const MOST_CHARACTERS = 50_000;
const STOP_WORD = -1;

/** Numbers the terms of a text, stemming each distinct word once. */
function termReader(): (text: string) => Int32Array {
  const [counter, decoder] = [new WordCounter(), new TextDecoder()];
  const byStem = new Map<string, number>();
  /** Each word's term, once known.  */
  let byWord = new Int32Array(0);
  const numberOf = (word: number): number => {
    const stem = terms(decoder.decode(counter.spell([word]))).join(" ");
    if (word >= byWord.length) byWord = new Int32Array(byWord.buffer.transfer(8 * word));
    return byWord[word] = stem === "" ? STOP_WORD : byStem.getOrInsert(stem, byStem.size + 1);
  };
  return (text) => {
    const found: number[] = [];
    counter.addText(text, 1);
    counter.drain((word) => found.push(byWord[word] || numberOf(word)));
    const numbers = new Int32Array(found).sort();
    let count = 0;
    for (const number of numbers) if (number !== STOP_WORD && number !== numbers[count - 1]) numbers[count++] = number;
    return numbers.subarray(0, count);
  };
}

function changeableNotes(reader: TextReader, today: Day): [number, NoteRow][] {
  const every = Array.from({ length: reader.lastNumber + 1 }, (_, n) => n);
  return reader.rows(every, { currentOn: today }, every.length)
    .filter(([, { path }]) => !liesIn(path, RAW) && !conflictOf(path) && !isInstructionFile(path))
    .sort(([, a], [, b]) => a.path < b.path ? -1 : 1);
}

const scopeOf = ({ row }: Passage): string => row.scope?.toLowerCase() ?? "global";

const isMemory = ({ row }: Passage): boolean => liesIn(row.path, "memory");

/** The more terms two notes have, the less likely they share them by chance. */
function urgency({ items: [first], similarity }: Group<Passage>): number {
  return Number(isMemory(first)) + similarity * first.terms.length / (first.terms.length + 5);
}

/** Two lines of one episode are no repeat, and episodes that share several lines are shown once. */
function acrossEpisodes(groups: Group<Passage>[]): Group<Passage>[] {
  const distinct = new Map<string, Group<Passage>>();
  for (const { items, similarity } of groups) {
    const byNote = new Map(items.toReversed().map((passage) => [passage.n, passage]));
    if (byNote.size > 1) distinct.getOrInsert([...byNote.keys()].join(), { items: [...byNote.values()], similarity });
  }
  return [...distinct.values()].sort((a, b) => b.items.length - a.items.length || b.similarity - a.similarity);
}

export function findRepeats(index: NoteIndex, today: Day): Repeats {
  const termsIn = termReader();
  const [notes, lines]: Passage[][] = [[], []];
  index.readText((reader) => {
    for (const [n, row] of changeableNotes(reader, today)) {
      const kind = kindOf(row);
      const body = reader.texts(n).body.slice(0, MOST_CHARACTERS);
      if (kind === "episode") {
        lines.push(...body.split("\n", MOST_LINES).map((text, line) => ({ n, row, line, terms: termsIn(text) })));
      } else if (kind !== "handoff") notes.push({ n, row, terms: termsIn(body) });
    }
  });
  const telling = notes.filter((note) => note.terms.length >= (isMemory(note) ? 1 : LEAST_NOTE_TERMS));
  const byScope = Map.groupBy(telling, scopeOf);
  return {
    duplicates: [...byScope.values()].flatMap((some) => groupAlike(some)).sort((a, b) => urgency(b) - urgency(a)),
    episodes: acrossEpisodes(groupAlike(lines.filter(({ terms }) => terms.length >= LEAST_LINE_TERMS))),
  };
}
