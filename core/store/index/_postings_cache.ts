// A few common words make most of the cost of every search, so a server keeps their postings until the index changes.
import type { Database } from "./_database.ts";

/** A shorter list costs little to read again. */
const MIN_POSTINGS = 200;
/** About 4 MB. */
const MAX_POSTINGS = 500_000;

const caches = new WeakMap<Database, PostingsCache>();

export class PostingsCache {
  /** The word used longest ago comes first. */
  readonly #byWord = new Map<string, readonly number[]>();
  #size = 0;

  private constructor(private readonly changes: string) {}

  /** To be called within the transaction that reads the postings. */
  static of(database: Database): PostingsCache {
    const changes = database.changes();
    let cache = caches.get(database);
    if (cache?.changes !== changes) {
      cache = new PostingsCache(changes);
      caches.set(database, cache);
    }
    return cache;
  }

  get(word: string, read: () => number[]): readonly number[] {
    const postings = this.#byWord.get(word) ?? read();
    if (postings.length < MIN_POSTINGS) return postings;
    if (!this.#byWord.delete(word)) this.#size += postings.length;
    this.#byWord.set(word, postings);
    for (const [oldest, { length }] of this.#byWord) {
      if (this.#size <= MAX_POSTINGS) break;
      this.#byWord.delete(oldest);
      this.#size -= length;
    }
    return postings;
  }
}
