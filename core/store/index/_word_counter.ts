import { eachWord, fold } from "./words.ts";

/** A slot of the hash table is four numbers: two hashes, the count, and where the word starts in `#spellings`. */
const SLOT_SIZE = 4;
const LOW_HASH = 0;
const HIGH_HASH = 1;
const COUNT = 2;
const WORD = 3;
const INITIAL_SLOTS = 256;

const SPACE = 0x20;
/** Room for any one word and the space after it. */
const WORD_BYTES = 2_048;
const OUTPUT_BYTES = 2 ** 18;

/** How many words are remembered past a `takeNewWords`. */
const MAX_REMEMBERED_WORDS = 120_000;

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/**
 * Counts the words of one note after another, in an open-addressing hash table. With a `Map`, cutting each word out as
 * a string and joining them again takes a third of a first index. Words are told apart by 64 bits of seeded hash.
 */
export class WordCounter {
  #size = 0;
  #slots = new Int32Array(INITIAL_SLOTS * SLOT_SIZE);
  /** Every word in UTF-8, each followed by a space. None starts at 0, which marks an empty slot. */
  #spellings: Uint8Array = new Uint8Array(2 * WORD_BYTES);
  #spellingsEnd = 1;
  /** Where the words start that `takeNewWords` has yet to give. */
  #newWordsStart = 1;
  #countedSlots: number[] = [];
  /** What is left of the buffer that `spell` hands out in pieces. */
  #output: Uint8Array = new Uint8Array(2 * WORD_BYTES);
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
      const rotated = (high << 13) | (high >>> 19);
      high = Math.imul((rotated + code) | 0, 0x85ebca6b);
    }
    const slots = this.#slots;
    const slot = findSlot(slots, low, high);
    if (slots[slot + COUNT] === 0) this.#countedSlots.push(slot);
    slots[slot + COUNT] += weight;
    if (slots[slot + WORD] === 0) this.#insert(text.slice(start, end), slot, low, high);
  }

  /** Gives each word counted since the last call, as a number for `spell`, and starts again. */
  drain(visit: (word: number, count: number) => void): void {
    const slots = this.#slots;
    for (const slot of this.#countedSlots) {
      visit(slots[slot + WORD], slots[slot + COUNT]);
      slots[slot + COUNT] = 0;
    }
    this.#countedSlots = [];
  }

  /** The words in UTF-8, with spaces between. */
  spell(words: number[]): Uint8Array {
    const spellings = this.#spellings;
    let output = this.#output;
    let length = 0;
    for (const word of words) {
      if (length + WORD_BYTES > output.length) output = enlarge(output, length, Math.max(OUTPUT_BYTES, 2 * length));
      let at = word;
      let byte: number;
      do {
        byte = spellings[at++];
        output[length++] = byte;
      } while (byte !== SPACE);
    }
    this.#output = output.subarray(length);
    return output.subarray(0, length);
  }

  /** The words first seen since the last call, and some that were seen long ago. */
  takeNewWords(): string[] {
    const newWords = decoder.decode(this.#spellings.subarray(this.#newWordsStart, this.#spellingsEnd));
    if (this.#size > MAX_REMEMBERED_WORDS) this.#forgetWords();
    this.#newWordsStart = this.#spellingsEnd;
    return newWords.split(" ").slice(0, -1);
  }

  #forgetWords(): void {
    this.#slots = new Int32Array(INITIAL_SLOTS * SLOT_SIZE);
    this.#size = 0;
    this.#spellingsEnd = 1;
  }

  #insert(word: string, slot: number, low: number, high: number): void {
    const start = this.#spellingsEnd;
    if (start + WORD_BYTES > this.#spellings.length) this.#spellings = enlarge(this.#spellings, start, 2 * start);
    const { written } = encoder.encodeInto(`${word} `, this.#spellings.subarray(start));
    this.#spellingsEnd += written;
    this.#slots[slot + LOW_HASH] = low;
    this.#slots[slot + HIGH_HASH] = high;
    this.#slots[slot + WORD] = start;
    this.#size++;
    const isHalfFull = this.#size * 2 * SLOT_SIZE > this.#slots.length;
    if (isHalfFull) this.#grow();
  }

  #grow(): void {
    const old = this.#slots;
    const slots = new Int32Array(old.length * 2);
    for (let from = 0; from < old.length; from += SLOT_SIZE) {
      if (old[from + WORD] === 0) continue;
      const to = findSlot(slots, old[from + LOW_HASH], old[from + HIGH_HASH]);
      for (let part = 0; part < SLOT_SIZE; part++) slots[to + part] = old[from + part];
    }
    this.#countedSlots = this.#countedSlots.map((slot) => findSlot(slots, old[slot + LOW_HASH], old[slot + HIGH_HASH]));
    this.#slots = slots;
  }
}

/** The slot with these hashes, or the empty one where they belong. */
function findSlot(slots: Int32Array, low: number, high: number): number {
  const mask = slots.length - SLOT_SIZE;
  let slot = low & mask;
  while (slots[slot + WORD] !== 0) {
    if (slots[slot + LOW_HASH] === low && slots[slot + HIGH_HASH] === high) break;
    slot = (slot + SLOT_SIZE) & mask;
  }
  return slot;
}

/** A buffer of `size` that starts with the first `used` of `bytes`. */
function enlarge(bytes: Uint8Array, used: number, size: number): Uint8Array {
  const larger = new Uint8Array(size);
  larger.set(bytes.subarray(0, used));
  return larger;
}
