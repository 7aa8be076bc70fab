// What a brain says more than once, found in the texts that the index already holds.
import { isInstructionFile } from "../../change/policy/places.ts";
import { conflictOf, type Day } from "../../formats/notes/mod.ts";
import { isInFolder, kindOf, RAW } from "../../formats/paths/layout.ts";
import { type NoteIndex, type NoteRow, type TextReader, WordCounter } from "../../store/index/mod.ts";
import { terms } from "../../store/search/mod.ts";
import { type Group, groupSimilar } from "./_similar.ts";

/** A note's body, or one line of it. */
export interface Passage {
  noteNumber: number;
  row: NoteRow;
  /** Counts from 0 in the body. */
  line?: number;
  terms: Int32Array;
}

export interface Repeats {
  /** Whole notes of one scope, memories before other notes, and the most certain first. */
  duplicates: Group<Passage>[];
  /** Lines that several episodes hold, one for each episode, the most repeated first. */
  episodes: Group<Passage>[];
}

/** Fewer terms than this make a heading or a label, not a thing that happened. */
const MIN_LINE_TERMS = 3;
/** A memory may be two words long. Any other note that short is a stub, and alike only by chance. */
const MIN_NOTE_TERMS = 4;
const MAX_LINES = 200;
const MAX_BODY_LENGTH = 50_000;
const STOP_WORD = -1;
/** With this many terms, a note's similarity counts for half in its priority. */
const HALF_WEIGHT_TERMS = 5;
/** No less than any other part of a priority, so that memories always come first. */
const MEMORY_PRIORITY = 1;

/** Sorts term numbers, and drops repeats and stop words. */
function toSortedSet(termNumbers: number[]): Int32Array {
  const sorted = new Int32Array(termNumbers).sort();
  let count = 0;
  for (const term of sorted) {
    if (term === STOP_WORD || (count > 0 && term === sorted[count - 1])) continue;
    sorted[count] = term;
    count++;
  }
  return sorted.subarray(0, count);
}

/** Makes a function that gives a text's terms as numbers, and stems each distinct word only once. */
function createTermReader(): (text: string) => Int32Array {
  const counter = new WordCounter();
  const decoder = new TextDecoder();
  const termByStem = new Map<string, number>();
  /** By the word's number in `counter`. Terms count from 1, so 0 is a word that has not been stemmed yet. */
  let termByWord = new Int32Array(0);

  function learnTerm(word: number): number {
    const stem = terms(decoder.decode(counter.spell([word]))).join(" ");
    const term = stem === "" ? STOP_WORD : termByStem.getOrInsert(stem, termByStem.size + 1);
    if (word >= termByWord.length) {
      termByWord = new Int32Array(termByWord.buffer.transfer(2 * word * Int32Array.BYTES_PER_ELEMENT));
    }
    termByWord[word] = term;
    return term;
  }

  return (text) => {
    const found: number[] = [];
    counter.addText(text, 1);
    counter.drain((word) => found.push(termByWord[word] || learnTerm(word)));
    return toSortedSet(found);
  };
}

/** The current notes that a consolidation may change, by path, each with its number in the index. */
function changeableNotes(reader: TextReader, today: Day): [number, NoteRow][] {
  const allNumbers = Array.from({ length: reader.lastNumber + 1 }, (_, noteNumber) => noteNumber);
  return reader.rows(allNumbers, { currentOn: today }, allNumbers.length)
    .filter(([, { path }]) => !isInFolder(path, RAW) && !conflictOf(path) && !isInstructionFile(path))
    .sort(([, a], [, b]) => a.path < b.path ? -1 : 1);
}

function scopeOf({ row }: Passage): string {
  return row.scope?.toLowerCase() ?? "global";
}

function isMemory({ row }: Passage): boolean {
  return isInFolder(row.path, "memory");
}

function isLongEnough(note: Passage): boolean {
  return note.terms.length >= (isMemory(note) ? 1 : MIN_NOTE_TERMS);
}

/** The more terms two notes have, the less likely they share them by chance. */
function priorityOf({ items: [first], similarity }: Group<Passage>): number {
  const termCount = first.terms.length;
  const confidence = similarity * termCount / (termCount + HALF_WEIGHT_TERMS);
  return isMemory(first) ? MEMORY_PRIORITY + confidence : confidence;
}

/** Two lines of one episode are no repeat, and episodes that share several lines are shown once. */
function acrossEpisodes(groups: Group<Passage>[]): Group<Passage>[] {
  const distinct = new Map<string, Group<Passage>>();
  for (const { items, similarity } of groups) {
    // Reversed, so that each episode's first line is the one that stays in the map.
    const byNote = new Map(items.toReversed().map((passage) => [passage.noteNumber, passage]));
    if (byNote.size > 1) distinct.getOrInsert([...byNote.keys()].join(), { items: [...byNote.values()], similarity });
  }
  return [...distinct.values()].sort((a, b) => b.items.length - a.items.length || b.similarity - a.similarity);
}

/** Episodes are compared line by line and other notes whole. Handoffs are left out. */
function readPassages(reader: TextReader, today: Day): { notes: Passage[]; episodeLines: Passage[] } {
  const termsIn = createTermReader();
  const notes: Passage[] = [];
  const episodeLines: Passage[] = [];
  for (const [noteNumber, row] of changeableNotes(reader, today)) {
    const kind = kindOf(row);
    if (kind === "handoff") continue;
    const body = reader.texts(noteNumber).body.slice(0, MAX_BODY_LENGTH);
    if (kind === "episode") {
      const lines = body.split("\n", MAX_LINES);
      lines.forEach((text, line) => episodeLines.push({ noteNumber, row, line, terms: termsIn(text) }));
    } else {
      notes.push({ noteNumber, row, terms: termsIn(body) });
    }
  }
  return { notes, episodeLines };
}

export function findRepeats(index: NoteIndex, today: Day): Repeats {
  const { notes, episodeLines } = index.readText((reader) => readPassages(reader, today));
  const notesByScope = Map.groupBy(notes.filter(isLongEnough), scopeOf);
  const duplicates = [...notesByScope.values()].flatMap((inScope) => groupSimilar(inScope));
  const repeatedLines = groupSimilar(episodeLines.filter(({ terms }) => terms.length >= MIN_LINE_TERMS));
  return {
    duplicates: duplicates.sort((a, b) => priorityOf(b) - priorityOf(a)),
    episodes: acrossEpisodes(repeatedLines),
  };
}
