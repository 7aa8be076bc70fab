// Splits text into hashed words for the name search. This is lint's hottest loop, so it allocates nothing per word.
import { UNSPACED_SCRIPTS } from "../../base/writing_systems.ts";
import { foldName } from "../../formats/notes/mod.ts";

/** Each word takes three numbers in the result of `splitWords`, at these offsets. */
export const WORD_START = 0;
export const WORD_END = 1;
export const WORD_HASH = 2;
export const WORD_SIZE = 3;

/** Classes of characters. The class of a letter or digit is above these: its own code, without case or accent. */
const UNCLASSIFIED = 0;
const SEPARATOR = 1;
const ACCENT = 2;
const IDEOGRAPH = 3;

/** Combining marks, and the vowels and final consonants of decomposed Hangul. */
const COMBINING = /\p{M}|[\u1160-\u11ff]/u;
const UNSPACED = new RegExp(`[${UNSPACED_SCRIPTS}]`, "u");
const NO_WORD = -1;

/** The class of each UTF-16 unit, filled in as units are met. */
const classCache = new Uint16Array(0x10000);
let wordBuffer = new Int32Array(0);

function classify(code: number): number {
  const character = String.fromCharCode(code);
  if (COMBINING.test(character)) return ACCENT;
  if (UNSPACED.test(character)) return IDEOGRAPH;
  if (!/[\p{L}\p{N}]/u.test(character)) return SEPARATOR;
  return foldName(character).normalize("NFD").charCodeAt(0);
}

function classOf(code: number): number {
  if (classCache[code] === UNCLASSIFIED) classCache[code] = classify(code);
  return classCache[code];
}

export function isIdeograph(code: number): boolean {
  return classOf(code) === IDEOGRAPH;
}

/** Thirty bits, so that the engine keeps every hash as a small integer. */
export function addToHash(hash: number, value: number): number {
  return (Math.imul(hash, 0x01000193) + value) & 0x3fffffff;
}

/** Returns the new length. */
function appendWord(words: Int32Array, length: number, start: number, end: number, hash: number): number {
  words[length + WORD_START] = start;
  words[length + WORD_END] = end;
  words[length + WORD_HASH] = hash;
  return length + WORD_SIZE;
}

/** The start, end and hash of each word. An ideograph is a word. The next call overwrites the result. */
export function splitWords(text: string): Int32Array {
  // It grows with room to spare, so that a slightly longer text needs no new buffer.
  if (wordBuffer.length < WORD_SIZE * text.length) wordBuffer = new Int32Array((WORD_SIZE + 1) * text.length);
  const words = wordBuffer;
  const classes = classCache;
  let length = 0;
  let start = NO_WORD;
  let hash = 0;
  // One step past the end, which reads as a separator and closes the last word.
  for (let index = 0; index <= text.length; index++) {
    const code = index < text.length ? text.charCodeAt(index) : 0;
    const kind = classes[code] || classOf(code);
    if (kind > IDEOGRAPH) {
      if (start === NO_WORD) {
        start = index;
        hash = 0;
      }
      hash = addToHash(hash, kind);
    } else if (kind !== ACCENT) {
      if (start !== NO_WORD) length = appendWord(words, length, start, index, hash);
      if (kind === IDEOGRAPH) length = appendWord(words, length, index, index + 1, code);
      start = NO_WORD;
    }
  }
  return words.subarray(0, length);
}

/** Counts letters and digits. An ideograph counts as two. */
export function countLetters(text: string): number {
  let count = 0;
  for (let index = 0; index < text.length; index++) {
    const kind = classOf(text.charCodeAt(index));
    if (kind === IDEOGRAPH) count += 2;
    else if (kind > IDEOGRAPH) count += 1;
  }
  return count;
}
