import { eachWord, fold } from "./words.ts";

/** A slot holds two hashes, the count, and the word: the place in `#spellings` where it starts. */
const SLOT = 4;
const COUNT = 2;
const WORD = 3;

const SPACE = 0x20;
/** Room for any one word and the space after it. */
const WORD_BYTES = 2_048;
const SHEET_BYTES = 2 ** 18;

/** How many words are remembered past a `takeNew`. */
const MOST_WORDS = 120_000;

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/**
 * Counts the words of one note after another. With a `Map`, cutting each word out as a
 * string and joining them again takes a third of a first index. Words are told apart by 64 bits of seeded hash.
 */
export class WordCounter {
  #size = 0;
  #slots = new Int32Array(256 * SLOT);
  /** Every word in UTF-8, each followed by a space. None starts at 0, which marks an empty slot. */
  #spellings: Uint8Array = new Uint8Array(2 * WORD_BYTES);
  #spelled = 1;
  #reported = 1;
  #counted: number[] = [];
  /** What is left of the buffer that `spell` hands out in pieces. */
  #sheet: Uint8Array = new Uint8Array(2 * WORD_BYTES);
  readonly #seeds = crypto.getRandomValues(new Int32Array(2));

  /** Gives the text's length in words. */
  addText(text: string, weight: number): number {
    const folded = fold(text);
    let length = 0;
    eachWord(folded, (start, end) => {
      this.#add(folded, start, end, weight);
      length++;
    });
    return length;
  }

  #add(text: string, start: number, end: number, weight: number): void {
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
    if (slots[slot + WORD] === 0) this.#learn(text.slice(start, end), slot, low, high);
  }

  /** Gives each word counted since the last call, as a number for `spell`, and starts again. */
  drain(visit: (word: number, count: number) => void): void {
    const slots = this.#slots;
    for (const slot of this.#counted) {
      visit(slots[slot + WORD], slots[slot + COUNT]);
      slots[slot + COUNT] = 0;
    }
    this.#counted = [];
  }

  /** The words in UTF-8, with spaces between. */
  spell(words: number[]): Uint8Array {
    const spellings = this.#spellings;
    let sheet = this.#sheet;
    let length = 0;
    for (let at of words) {
      if (length + WORD_BYTES > sheet.length) sheet = copied(sheet, length, Math.max(SHEET_BYTES, 2 * length));
      while ((sheet[length++] = spellings[at++]) !== SPACE);
    }
    this.#sheet = sheet.subarray(length);
    return sheet.subarray(0, length);
  }

  /** The words first seen since the last call, and some that were seen long ago. */
  takeNew(): string[] {
    const fresh = decoder.decode(this.#spellings.subarray(this.#reported, this.#spelled));
    if (this.#size > MOST_WORDS) [this.#slots, this.#size, this.#spelled] = [new Int32Array(256 * SLOT), 0, 1];
    this.#reported = this.#spelled;
    return fresh.split(" ").slice(0, -1);
  }

  #learn(word: string, slot: number, low: number, high: number): void {
    const start = this.#spelled;
    if (start + WORD_BYTES > this.#spellings.length) this.#spellings = copied(this.#spellings, start, 2 * start);
    this.#spelled += encoder.encodeInto(`${word} `, this.#spellings.subarray(start)).written;
    this.#slots[slot] = low;
    this.#slots[slot + 1] = high;
    this.#slots[slot + WORD] = start;
    if (++this.#size * 2 * SLOT > this.#slots.length) this.#grow();
  }

  #grow(): void {
    const [old, slots] = [this.#slots, new Int32Array(this.#slots.length * 2)];
    for (let from = 0; from < old.length; from += SLOT) {
      if (old[from + WORD] === 0) continue;
      const to = find(slots, old[from], old[from + 1]);
      for (let part = 0; part < SLOT; part++) slots[to + part] = old[from + part];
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

/** A buffer of `size` that starts with the first `used` of `bytes`. */
function copied(bytes: Uint8Array, used: number, size: number): Uint8Array {
  const larger = new Uint8Array(size);
  larger.set(bytes.subarray(0, used));
  return larger;
}
