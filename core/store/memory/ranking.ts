// Ranks memories as the short texts that they are: BM25 among memories alone, with little regard for length or repeats.
import type { MemoryReader, MemoryRow } from "../index/mod.ts";
import { memoryTerms } from "../index/terms.ts";

/** BM25's k1 and b. A word said twice in two sentences tells little more than once. */
const SATURATION = 1;
const LENGTH_WEIGHT = 0.5;
/** What a word counts for that only starts like one of the query's: "config" and "configuration". */
const NEAR_WORD_WEIGHT = 0.5;
const MIN_SHARED_START = 4;
const MIN_SHARED_PART = 0.8;
const PLAIN_WORD = /^\p{L}+$/u;
const MAX_QUERY_LENGTH = 4_000;
const MAX_QUERY_TERMS = 64;
/** The best matches lend so many of their words to a second look. */
const MAX_BORROWED_TERMS = 40;

/** Scores by the memories' numbers. */
export type Scores = Map<number, number>;

/** The best scores first. */
export function best(scores: Scores, limit: number): [n: number, score: number][] {
  return [...scores].sort((a, b) => b[1] - a[1] || b[0] - a[0]).slice(0, limit);
}

/** Records of sessions pile up and repeat each other, so they are kept from taking the places of what lasts. */
export function splitRecords(reader: MemoryReader, scores: Scores): { lasting: Scores; records: Scores } {
  const recordNumbers = reader.numbersOfKinds(["episode", "handoff"]);
  const lasting: Scores = new Map();
  const records: Scores = new Map();
  for (const [n, score] of scores) (recordNumbers.has(n) ? records : lasting).set(n, score);
  return { lasting, records };
}

/** Whether two words differ only towards the end of the shorter, as forms of one word do in most languages. */
function startAlike(one: string, other: string): boolean {
  const shorter = Math.min(one.length, other.length);
  const needed = Math.max(MIN_SHARED_START, Math.ceil(shorter * MIN_SHARED_PART));
  return PLAIN_WORD.test(other) && one.slice(0, needed) === other.slice(0, needed);
}

/** One text, to be compared with the memories that a reader gives. */
export class MemoryQuery {
  readonly #reader: MemoryReader;
  readonly #count: number;
  readonly #meanLength: number;
  /** How many memories hold each term that has been looked up. */
  readonly #frequencies = new Map<string, number>();
  readonly #terms: string[];
  /** The text's terms that some memory holds, and the words near them. */
  readonly #weights = new Map<string, number>();

  constructor(reader: MemoryReader, text: string) {
    this.#reader = reader;
    const { count, meanLength } = reader.statistics();
    this.#count = count;
    this.#meanLength = meanLength || 1;
    this.#terms = [...new Set(memoryTerms(text.slice(0, MAX_QUERY_LENGTH)))];
    this.#lookUp(this.#terms);
    const held = this.#terms.filter((term) => this.#frequencies.get(term));
    const rarest = held.sort((a, b) => this.#rarity(b) - this.#rarity(a)).slice(0, MAX_QUERY_TERMS);
    this.#addNearWords(this.#terms.slice(0, MAX_QUERY_TERMS));
    for (const term of rarest) this.#weights.set(term, 1);
  }

  /** What one word scores that a single memory holds: a measure of evidence that does not depend on the brain's size. */
  get rareWordScore(): number {
    return this.#rarityOf(1);
  }

  /** How many different terms the text has. */
  get length(): number {
    return this.#terms.length;
  }

  scores(): Scores {
    return this.#score(this.#weights);
  }

  /** The same at a cost that does not grow with the brain: by as many of the rarest terms as have so many uses in all. */
  scoresByRarest(maxUses: number): Scores {
    const rarest = [...this.#weights].sort(([one], [other]) => this.#rarity(other) - this.#rarity(one));
    const weights = new Map<string, number>();
    let uses = 0;
    for (const [term, weight] of rarest) {
      uses += this.#frequencies.get(term) ?? 0;
      if (uses <= maxUses) weights.set(term, weight);
    }
    return this.#score(weights);
  }

  /** The text's terms, and words near them, that this memory holds. */
  sharedWith({ terms }: MemoryRow): string[] {
    return terms.filter((term) => this.#weights.has(term));
  }

  /**
   * Scores memories by the other words of those that matched best. A task seldom has the words of the memory that it
   * needs, but memories on one subject have each other's.
   */
  scoresByLikeness(matches: { row: MemoryRow; score: number }[]): Scores {
    const borrowed = new Map<string, number>();
    for (const { row, score } of matches) {
      for (const term of row.terms.slice(0, MAX_QUERY_TERMS)) {
        if (!this.#weights.has(term)) borrowed.set(term, (borrowed.get(term) ?? 0) + score);
      }
    }
    this.#lookUp([...borrowed.keys()]);
    const worth = ([term, weight]: [string, number]): number => weight * this.#rarity(term);
    const shared = [...borrowed].filter(([term]) => (this.#frequencies.get(term) ?? 0) > 1);
    return this.#score(new Map(shared.sort((a, b) => worth(b) - worth(a)).slice(0, MAX_BORROWED_TERMS)));
  }

  /** Turns these memories' scores into a likeness, from 0 to about 1 for the same words. */
  likenesses(rows: MemoryRow[], scores: Scores): Map<MemoryRow, number> {
    this.#lookUp(rows.flatMap(({ terms }) => terms));
    const own = this.#selfScore(this.#terms);
    return new Map(rows.map((row) => [row, (scores.get(row.n) ?? 0) / Math.sqrt(own * this.#selfScore(row.terms))]));
  }

  /** What a text of these terms scores against itself. */
  #selfScore(terms: string[]): number {
    const rarities = terms.reduce((sum, term) => sum + this.#rarity(term), 0);
    return rarities * this.#countWeight(1, terms.length) || 1;
  }

  #addNearWords(terms: string[]): void {
    const words = terms.filter((term) => term.length >= MIN_SHARED_START && PLAIN_WORD.test(term));
    const byStart = Map.groupBy(words, (word) => word.slice(0, MIN_SHARED_START));
    for (const [other, frequency] of this.#reader.frequenciesByStart([...byStart.keys()])) {
      if (!byStart.get(other.slice(0, MIN_SHARED_START))?.some((word) => startAlike(word, other))) continue;
      this.#frequencies.set(other, frequency);
      this.#weights.set(other, NEAR_WORD_WEIGHT);
    }
  }

  #lookUp(terms: string[]): void {
    const unknown = [...new Set(terms)].filter((term) => !this.#frequencies.has(term));
    const found = this.#reader.frequencies(unknown);
    for (const term of unknown) this.#frequencies.set(term, found.get(term) ?? 0);
  }

  #score(weights: Map<string, number>): Scores {
    const worths = new Map([...weights].map(([term, weight]) => [term, weight * this.#rarity(term)]));
    const scores: Scores = new Map();
    for (const [term, n, count, length] of this.#reader.postings([...weights.keys()])) {
      scores.set(n, (scores.get(n) ?? 0) + (worths.get(term) ?? 0) * this.#countWeight(count, length));
    }
    return scores;
  }

  #countWeight(count: number, length: number): number {
    const relativeLength = 1 - LENGTH_WEIGHT + LENGTH_WEIGHT * length / this.#meanLength;
    return count * (SATURATION + 1) / (count + SATURATION * relativeLength);
  }

  /** A term that no memory holds counts as if one did. */
  #rarity(term: string): number {
    return this.#rarityOf(this.#frequencies.get(term) || 1);
  }

  /** The text itself counts as one more memory, so that rarity still means something among very few. */
  #rarityOf(frequency: number): number {
    return Math.log(1 + (this.#count + 1 - frequency + 0.5) / (frequency + 0.5));
  }
}
