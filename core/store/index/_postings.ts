import type { Database } from "./_database.ts";
import type { WordCounter } from "./_word_counter.ts";

/**
 * FTS5 keeps, for each word, the list of rows that hold it. A note has one row for each level of word count, and the
 * row's id packs the note's number, its length and that level. A list of ids is then all that BM25 needs, and reading
 * one costs a small part of what FTS5's own ranking does.
 */
const COUNT_LEVELS = [1, 2, 3, 4, 6, 10, 18, 40];
const LENGTH_STEPS_PER_DOUBLING = 5;
const LENGTHS = Array.from({ length: 128 }, (_, step) => 2 ** (step / LENGTH_STEPS_PER_DOUBLING));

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

export const postingNote = (posting: number): number => Math.floor(posting / 1024);
export const postingLength = (posting: number): number => LENGTHS[(posting >> 3) & 127];
export const postingCount = (posting: number): number => COUNT_LEVELS[posting & 7];

/** A note's words, as FTS5 takes them. */
interface CountedWords {
  length: number;
  /** For each level of count, the words that have it. */
  levels: (Uint8Array | undefined)[];
}

function countWords({ names, details, body }: NoteTexts, counter: WordCounter): CountedWords {
  counter.addText(details, 1);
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
    return notes.map((texts) => countWords(texts, this.counter)).map((words, at) => {
      this.#writeRows(notes[at].n, words, "INSERT INTO postings (rowid, words) VALUES (CAST(? AS INTEGER), ?)");
      this.#notes++;
      this.#length += words.length;
      return words.length;
    });
  }

  /** FTS5 keeps no text here, so it must be told again what it is to forget. */
  remove(n: number, texts: NoteTexts): void {
    const words = countWords(texts, this.counter);
    this.#writeRows(n, words, "INSERT INTO postings (postings, rowid, words) VALUES ('delete', CAST(? AS INTEGER), ?)");
    this.#notes--;
    this.#length -= words.length;
  }

  finish(): void {
    const { database } = this;
    const sql = "INSERT OR IGNORE INTO vocabulary SELECT value FROM json_each(?) ORDER BY value";
    database.run(sql, JSON.stringify(this.counter.takeNew()));
    database.run("UPDATE meta SET notes = notes + ?, length = length + ?", this.#notes, this.#length);
  }

  #writeRows(n: number, { length, levels }: CountedWords, sql: string): void {
    const first = n * 1024 + Math.min(127, Math.round(Math.log2(length + 1) * LENGTH_STEPS_PER_DOUBLING)) * 8;
    levels.forEach((words, level) => words && this.database.run(sql, first + level, words));
  }
}
