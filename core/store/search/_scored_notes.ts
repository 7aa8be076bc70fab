import type { NoteFilter, NoteRow, StoredNote, TextReader } from "../index/mod.ts";
import { type TextScore, textScorer } from "./_scoring.ts";
import type { Term } from "./_terms.ts";

/** The link that brought a hit. */
export interface HitLink {
  /** The note that the query names. */
  path: string;
  trust: NoteRow["trust"];
  /** `out` when that note links to the hit, and `in` when the hit links to it. */
  direction: "out" | "in";
  /** The property or the predicate, for a typed link. */
  relation?: string;
  /** The sentence that holds the link, for one in the text. */
  text?: string;
}

export interface Ranked extends TextScore {
  row: NoteRow;
  link?: HitLink;
}

export interface Scored extends Ranked {
  n: number;
}

/** The notes that have had the second pass, by path. */
export class ScoredNotes {
  readonly #byPath = new Map<string, Scored>();
  readonly #texts = new Map<number, StoredNote>();
  readonly #score: (note: StoredNote) => TextScore;

  /** `allowed` has a 1 for each note that passes the query's operators. */
  constructor(
    private readonly reader: TextReader,
    terms: Term[],
    private readonly filter: NoteFilter,
    private readonly allowed?: Uint8Array,
  ) {
    this.#score = textScorer(terms, reader.meanLength);
  }

  texts(n: number): StoredNote {
    return this.#texts.getOrInsertComputed(n, () => this.reader.texts(n));
  }

  add(n: number, row: NoteRow): void {
    this.#byPath.set(row.path, { n, row, ...this.#score(this.texts(n)) });
  }

  /** Adds a note that the first pass left out. Undefined when it does not pass the filter. */
  include(path: string): Scored | undefined {
    const n = this.#byPath.has(path) ? undefined : this.reader.numberOf(path);
    if (n !== undefined && this.allowed?.[n] !== 0) {
      for (const [, row] of this.reader.rows([n], this.filter, 1)) this.add(n, row);
    }
    return this.#byPath.get(path);
  }

  all(): Scored[] {
    return [...this.#byPath.values()];
  }
}
