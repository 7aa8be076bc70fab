import type { Database } from "./_database.ts";
import type { WordCounter } from "./_word_counter.ts";
import { camelCaseWords } from "./words.ts";

/**
 * FTS5 keeps, for each word, the list of rows that hold it. A note has one row for each level of word count, and the
 * row's id packs the note's number, its length and that level. A list of ids is then all that BM25 needs, and reading
 * one costs a small part of what FTS5's own ranking does.
 */
const COUNT_LEVELS = [1, 2, 3, 4, 6, 10, 18, 40];
const LENGTH_STEPS_PER_DOUBLING = 5;
/** A posting's low 3 bits are the level, the next 7 the length step, and the rest the note's number. */
const LEVEL_BITS = 3;
const LEVEL_MASK = 7;
const MAX_LENGTH_STEP = 127;
const POSTINGS_PER_NOTE = 1024;
const LENGTHS = Array.from({ length: MAX_LENGTH_STEP + 1 }, (_, step) => 2 ** (step / LENGTH_STEPS_PER_DOUBLING));

const INSERT_POSTING = "INSERT INTO postings (rowid, words) VALUES (CAST(? AS INTEGER), ?)";
const DELETE_POSTING = "INSERT INTO postings (postings, rowid, words) VALUES ('delete', CAST(? AS INTEGER), ?)";

/** How many times a word in a title, file name, alias or tag counts. */
export const NAME_WEIGHT = 2;

/** What is searched of a note. */
export interface NoteTexts {
  /** File name, title, aliases and tags. */
  names: string;
  /** Folders, dates and the values of other properties. */
  details: string;
  body: string;
}

export function postingNote(posting: number): number {
  return Math.floor(posting / POSTINGS_PER_NOTE);
}

/** About how many words the note has. */
export function postingLength(posting: number): number {
  return LENGTHS[(posting >> LEVEL_BITS) & MAX_LENGTH_STEP];
}

/** About how often the note has the word. */
export function postingCount(posting: number): number {
  return COUNT_LEVELS[posting & LEVEL_MASK];
}

/** A note's words, as FTS5 takes them. */
interface CountedWords {
  length: number;
  /** For each level of count, the words that have it. */
  levels: (Uint8Array | undefined)[];
}

function countWords({ names, details, body }: NoteTexts, counter: WordCounter): CountedWords {
  counter.addText(details, 1);
  for (const text of [names, details, body]) counter.addText(camelCaseWords(text).flat().join(" "), 1);
  const length = counter.addText(names, NAME_WEIGHT) + counter.addText(body, 1);
  const levels: number[][] = COUNT_LEVELS.map(() => []);
  counter.drain((word, count) => {
    let level = 0;
    while (level < COUNT_LEVELS.length - 1 && COUNT_LEVELS[level + 1] <= count) level++;
    levels[level].push(word);
  });
  return { length, levels: levels.map((words) => words.length ? counter.spell(words) : undefined) };
}

/** Writes one transaction's changes. `finish` must come before the commit. */
export class PostingsWriter {
  #notes = 0;
  #length = 0;

  constructor(readonly database: Database, readonly counter: WordCounter) {}

  /** Gives each note's length in words. */
  addAll(notes: (NoteTexts & { n: number })[]): number[] {
    const counted = notes.map((texts) => countWords(texts, this.counter));
    for (const [at, words] of counted.entries()) {
      this.#writeRows(notes[at].n, words, INSERT_POSTING);
      this.#notes++;
      this.#length += words.length;
    }
    return counted.map(({ length }) => length);
  }

  /** FTS5 keeps no text here, so it must be told again what it is to forget. */
  remove(n: number, texts: NoteTexts): void {
    const words = countWords(texts, this.counter);
    this.#writeRows(n, words, DELETE_POSTING);
    this.#notes--;
    this.#length -= words.length;
  }

  finish(): void {
    const { database } = this;
    const sql = "INSERT OR IGNORE INTO vocabulary SELECT value FROM json_each(?) ORDER BY value";
    database.run(sql, JSON.stringify(this.counter.takeNewWords()));
    database.run("UPDATE meta SET notes = notes + ?, length = length + ?", this.#notes, this.#length);
  }

  #writeRows(n: number, { length, levels }: CountedWords, sql: string): void {
    const lengthStep = Math.min(MAX_LENGTH_STEP, Math.round(Math.log2(length + 1) * LENGTH_STEPS_PER_DOUBLING));
    const firstPosting = n * POSTINGS_PER_NOTE + (lengthStep << LEVEL_BITS);
    levels.forEach((words, level) => {
      if (words) this.database.run(sql, firstPosting + level, words);
    });
  }
}
