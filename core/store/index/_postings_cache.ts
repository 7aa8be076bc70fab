// A few common words make most of the cost of every search, so a server keeps their postings until the index changes.
import type { Database } from "./_database.ts";

/** A shorter list costs little to read again. */
const MIN_POSTINGS = 200;
/** A common word's list grows with the brain, and so does the room: 4 MB for 10,000 notes. */
const ROOM_PER_NOTE = 50;

const caches = new WeakMap<Database, PostingsCache>();

export class PostingsCache {
  /** The word used longest ago comes first. */
  readonly #byWord = new Map<string, readonly number[]>();
  #size = 0;

  private constructor(private readonly changes: string, private readonly room: number) {}

  /** To be called within the transaction that reads the postings. */
  static of(database: Database, noteCount: number): PostingsCache {
    const changes = database.changes();
    let cache = caches.get(database);
    if (cache?.changes !== changes) {
      cache = new PostingsCache(changes, noteCount * ROOM_PER_NOTE);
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
      if (this.#size <= this.room) break;
      this.#byWord.delete(oldest);
      this.#size -= length;
    }
    return postings;
  }
}
