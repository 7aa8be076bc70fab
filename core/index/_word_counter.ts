/** A slot holds two hashes, the count, and one more than the word's place in `#words`. */
const SLOT = 4;
const COUNT = 2;
const WORD = 3;

/**
 * Counts the words of one note after another, given their places in a text. A `Map` would need each word cut out as a
 * new string, which took a quarter of the time of a first index. Words are told apart by 64 bits of seeded hash.
 */
export class WordCounter {
  #slots = new Int32Array(256 * SLOT);
  readonly #words: string[] = [];
  #counted: number[] = [];
  #reported = 0;
  readonly #seeds = crypto.getRandomValues(new Int32Array(2));

  get size(): number {
    return this.#words.length;
  }

  add(text: string, start: number, end: number, weight: number): void {
    let low = this.#seeds[0];
    let high = this.#seeds[1];
    for (let at = start; at < end; at++) {
      const code = text.charCodeAt(at);
      low = Math.imul(low ^ code, 0x9e3779b1);
      low ^= low >>> 15;
      high = Math.imul((high << 13 | high >>> 19) + code | 0, 0x85ebca6b);
    }
    const slots = this.#slots;
    const slot = find(slots, low, high);
    if (slots[slot + COUNT] === 0) this.#counted.push(slot);
    slots[slot + COUNT] += weight;
    if (slots[slot + WORD] !== 0) return;
    slots.set([low, high, weight, this.#words.push(copyOf(text, start, end))], slot);
    if (this.#words.length * 2 * SLOT > slots.length) this.#grow();
  }

  /** Gives each word counted since the last call, and starts again. */
  drain(visit: (word: string, count: number) => void): void {
    for (const slot of this.#counted) {
      visit(this.#words[this.#slots[slot + WORD] - 1], this.#slots[slot + COUNT]);
      this.#slots[slot + COUNT] = 0;
    }
    this.#counted.length = 0;
  }

  /** The words first seen since the last call. */
  takeNew(): string[] {
    const fresh = this.#words.slice(this.#reported);
    this.#reported = this.#words.length;
    return fresh;
  }

  #grow(): void {
    const [old, slots] = [this.#slots, new Int32Array(this.#slots.length * 2)];
    for (let slot = 0; slot < old.length; slot += SLOT) {
      if (old[slot + WORD] !== 0) slots.set(old.subarray(slot, slot + SLOT), find(slots, old[slot], old[slot + 1]));
    }
    this.#counted = this.#counted.map((slot) => find(slots, old[slot], old[slot + 1]));
    this.#slots = slots;
  }
}

/** The slot with these hashes, or the empty one where they belong. */
function find(slots: Int32Array, low: number, high: number): number {
  const mask = slots.length - SLOT;
  let slot = low & mask;
  while (slots[slot + WORD] !== 0 && (slots[slot] !== low || slots[slot + 1] !== high)) slot = slot + SLOT & mask;
  return slot;
}

/** A slice would keep the whole note in memory. */
function copyOf(text: string, start: number, end: number): string {
  const codes: number[] = [];
  for (let at = start; at < end; at++) codes.push(text.charCodeAt(at));
  return String.fromCharCode(...codes);
}
