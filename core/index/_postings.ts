import type { Database } from "./_database.ts";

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

/** A note's words as stored: each with a space on both sides, so that `indexOf` finds whole words. */
export interface NoteWords {
  length: number;
  /** File name, title, aliases and tags, one a line. */
  names: string;
  /** Folders, dates and the values of other properties. */
  details: string;
  /** Line for line with the note's body. */
  body: string;
}

export const postingNote = (posting: number): number => Math.floor(posting / 1024);
export const postingLength = (posting: number): number => LENGTHS[(posting >> 3) & 127];
export const postingCount = (posting: number): number => COUNT_LEVELS[posting & 7];

type WordLists = Record<"names" | "details" | "body", string[]>;

/** Gathers a transaction's changes and writes them together, in the rising order that FTS5 takes fastest. */
export class PostingsWriter {
  readonly #removed: [number, string][] = [];
  readonly #added: [number, string][] = [];
  readonly #vocabulary = new Set<string>();
  #notes = 0;
  #length = 0;

  constructor(readonly database: Database) {}

  add(n: number, lists: WordLists): void {
    const length = lists.names.length + lists.body.length;
    const [names, details, body] = [lists.names, lists.details, lists.body].map((list) => ` ${list.join(" ")} `);
    this.database.run("INSERT INTO texts VALUES (?, ?, ?, ?, ?)", n, length, names, details, body);
    const counts = countWords(lists);
    for (const word of counts.keys()) this.#vocabulary.add(word);
    this.#added.push(...rowsOf(n, length, counts));
    this.#notes++;
    this.#length += length;
  }

  remove(n: number): void {
    const old = this.database.get<NoteWords>("DELETE FROM texts WHERE n = ? RETURNING *", n);
    if (!old) return;
    const [names, details, body] = [old.names, old.details, old.body].map((text) => text.split(" ").filter(Boolean));
    this.#removed.push(...rowsOf(n, old.length, countWords({ names, details, body })));
    this.#notes--;
    this.#length -= old.length;
  }

  flush(): void {
    const { database } = this;
    for (const [id, text] of this.#removed.sort((a, b) => a[0] - b[0])) {
      database.run("INSERT INTO postings (postings, rowid, words) VALUES ('delete', CAST(? AS INTEGER), ?)", id, text);
    }
    for (const [id, text] of this.#added) {
      database.run("INSERT INTO postings (rowid, words) VALUES (CAST(? AS INTEGER), ?)", id, text);
    }
    database.run(
      "INSERT OR IGNORE INTO vocabulary SELECT value FROM json_each(?)",
      JSON.stringify([...this.#vocabulary]),
    );
    database.run("UPDATE meta SET notes = notes + ?, length = length + ?", this.#notes, this.#length);
  }
}

function countWords({ names, details, body }: WordLists): Map<string, number> {
  const counts = new Map<string, number>();
  for (const word of names) counts.set(word, (counts.get(word) ?? 0) + NAME_WEIGHT);
  for (const word of details) counts.set(word, (counts.get(word) ?? 0) + 1);
  for (const word of body) counts.set(word, (counts.get(word) ?? 0) + 1);
  counts.delete("\n");
  return counts;
}

function rowsOf(n: number, length: number, counts: Map<string, number>): [number, string][] {
  const levels: string[][] = COUNT_LEVELS.map(() => []);
  for (const [word, count] of counts) {
    let level = 0;
    while (COUNT_LEVELS[level + 1] <= count) level++;
    levels[level].push(word);
  }
  const first = n * 1024 + Math.min(127, Math.round(Math.log2(length + 1) * LENGTH_STEPS_PER_DOUBLING)) * 8;
  return levels.flatMap((list, level) => list.length ? [[first + level, list.join(" ")] as [number, string]] : []);
}
