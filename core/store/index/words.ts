// The one place where text is cut into words, for notes and queries alike.
import { normalizeText } from "../../base/text.ts";
import { HAN_AND_KANA, HANGUL, SOUTHEAST_ASIAN } from "../../base/writing_systems.ts";

/** Every character but letters and digits that a word can hold. */
export const WORD_SYMBOLS = "-_./:+#";
/** A longer run of letters is cut into pieces. */
export const MAX_WORD_LENGTH = 64;
const MAX_DICTIONARY_RUN_LENGTH = 500;

// The kinds of character. In `kindByCode`, zero stands for one that has not been met yet.
/** A space, or punctuation that ends a word. */
const GAP = 1;
/** Punctuation that may join the parts of an identifier. */
const JOINER = 2;
const LETTER = 3;
/** A word by itself. */
const EMOJI = 4;
/** Chinese, Japanese or Korean: matched by single characters and by pairs. */
const UNSPACED = 5;
/** Of a script that only a dictionary can cut into words, such as Thai. */
const DICTIONARY = 6;

const SPACE = 0x20;
const LAST_ASCII = 0x7f;
/** A higher code point takes two places in a string. */
const LAST_SINGLE_UNIT = 0xffff;
const CODE_POINT_COUNT = 0x110000;

const KINDS: [number, string][] = [
  [EMOJI, String.raw`\p{Extended_Pictographic}`],
  [UNSPACED, `[${HAN_AND_KANA}${HANGUL}]`],
  [DICTIONARY, `[${SOUTHEAST_ASIAN}]`],
  [LETTER, String.raw`(?!\p{Variation_Selector})[\p{L}\p{N}\p{Mn}\p{Mc}]`],
];

const PLAIN_LETTERS: Record<string, string> = {
  "ß": "ss",
  "æ": "ae",
  "œ": "oe",
  "ø": "o",
  "ł": "l",
  "đ": "d",
  "ı": "i",
  "ς": "σ",
  "\u2010": "-",
};

const kindByCode = new Uint8Array(CODE_POINT_COUNT);
let kindPatterns: [number, RegExp][] | undefined;
let segmenter: Intl.Segmenter | undefined;

/** Drops case, accents, optional vowel points and English clitics. Line breaks stay. */
export function fold(text: string): string {
  // Dashes and curly quotation marks fold to themselves, and are all that much English has beyond ASCII.
  const isPlain = !/[^\0-\x7f–—‘’“”]/.test(text);
  const lower = isPlain ? text.toLowerCase() : foldUnicode(text);
  if (!lower.includes("'") && !lower.includes("’")) return lower;
  return lower.replace(/['’](?<=[a-z].)(?:s|t|d|m|ll|re|ve)\b/g, "");
}

function foldUnicode(text: string): string {
  const plain = normalizeText(text, "NFKD")
    .toLowerCase()
    .replace(/[\u0300-\u036f\u0591-\u05bd\u064b-\u0655\u0640\u00ad]/g, "")
    .replace(/[ßæœøłđıς\u2010]/g, (letter) => PLAIN_LETTERS[letter]);
  return normalizeText(plain);
}

function kindOf(code: number): number {
  return kindByCode[code] || learnKind(code);
}

function learnKind(code: number): number {
  const character = String.fromCodePoint(code);
  // Unicode patterns take milliseconds to compile, which a plain query should not pay.
  const kind = code <= LAST_ASCII ? asciiKind(character) : unicodeKind(character);
  kindByCode[code] = kind;
  return kind;
}

function asciiKind(character: string): number {
  if (/[a-z0-9]/i.test(character)) return LETTER;
  return "-_./:".includes(character) ? JOINER : GAP;
}

function unicodeKind(character: string): number {
  kindPatterns ??= KINDS.map(([kind, source]) => [kind, new RegExp(source, "u")]);
  for (const [kind, pattern] of kindPatterns) {
    if (pattern.test(character)) return kind;
  }
  return GAP;
}

function kindAt(text: string, at: number): number {
  return at < text.length ? kindOf(text.codePointAt(at)!) : GAP;
}

function endOfCharacter(text: string, at: number): number {
  return at + (text.codePointAt(at)! > LAST_SINGLE_UNIT ? 2 : 1);
}

function endOfRun(text: string, start: number, kind: number, maxLength: number): number {
  const limit = Math.min(text.length, start + maxLength);
  let end = start;
  while (end < limit) {
    const code = text.codePointAt(end)!;
    if (kindOf(code) !== kind) break;
    end += code > LAST_SINGLE_UNIT ? 2 : 1;
  }
  return end;
}

/** Takes in the `++` of `c++` and the `#` of `c#`, unless a letter follows. */
function endOfSymbols(text: string, at: number): number {
  // By far the commonest case.
  if (text.charCodeAt(at) === SPACE) return at;
  let end: number;
  if (text[at] === "#") end = at + 1;
  else if (text[at] === "+" && text[at + 1] === "+") end = at + 2;
  else return at;
  const letterFollows = text[end] >= "a" && text[end] <= "z";
  return letterFollows ? at : end;
}

/**
 * Gives the place of each word of a folded text, in order.
 *
 * Between two parts that touch stands their pair: `tray.ini` gives `tray`, `tray.ini`, `ini`, and `图书` gives `图`,
 * `图书`, `书`. Pairs make identifiers match exactly, and find words in scripts that have no spaces.
 */
export function eachWord(folded: string, visit: (start: number, end: number) => void): void {
  /** The start of the word before, when it pairs with this one. */
  let pairStart = -1;
  let at = 0;
  while (at < folded.length) {
    const kind = kindAt(folded, at);
    let end: number;
    if (kind === LETTER || kind === UNSPACED) {
      if (kind === LETTER) end = endOfSymbols(folded, endOfRun(folded, at, LETTER, MAX_WORD_LENGTH));
      else end = endOfCharacter(folded, at);
      if (pairStart >= 0) visit(pairStart, end);
      visit(at, end);
      const next = kindAt(folded, end);
      const startsPair = kind === LETTER ? next === JOINER && kindAt(folded, end + 1) === LETTER : next === UNSPACED;
      pairStart = startsPair ? at : -1;
    } else if (kind === DICTIONARY) {
      end = endOfRun(folded, at, DICTIONARY, MAX_DICTIONARY_RUN_LENGTH);
      for (const { index, segment } of dictionaryWords(folded.slice(at, end))) {
        visit(at + index, at + index + segment.length);
      }
    } else {
      end = endOfCharacter(folded, at);
      if (kind === EMOJI) visit(at, end);
    }
    at = end;
  }
}

export function words(text: string): string[] {
  const folded = fold(text);
  const found: string[] = [];
  eachWord(folded, (start, end) => found.push(folded.slice(start, end)));
  return found;
}

const CAMEL_CASE_JOINT = /(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/;
/** A joint and the rest of its word. Looking for the joint first is far quicker than trying every word. */
const FROM_CAMEL_CASE_JOINT = /[A-Z](?:(?<=[a-z].)|(?<=[A-Z].)[a-z]{2})[A-Za-z\d]*/g;
/** A longer run, or one of more parts, is a key or a hash. */
const MAX_CAMEL_CASE_PARTS = 8;

/** `fetchHTMLPage` gives `fetch`, `HTML` and `Page`. */
export function splitCamelCase(word: string): string[] {
  return word.split(CAMEL_CASE_JOINT);
}

/** The parts of each camelCase word of a text, in lower case. */
export function camelCaseWords(text: string): string[][] {
  const found: string[][] = [];
  for (const { index, 0: rest } of text.matchAll(FROM_CAMEL_CASE_JOINT)) {
    let start = index;
    while (start > 0 && index - start < MAX_WORD_LENGTH && kindAt(text, start - 1) === LETTER) start--;
    const word = text.slice(start, index + rest.length);
    const parts = word.length < MAX_WORD_LENGTH ? splitCamelCase(word) : [];
    if (parts.length > 1 && parts.length <= MAX_CAMEL_CASE_PARTS) found.push(parts.map(fold));
  }
  return found;
}

/** Like `indexOf`, for a whole word in folded text. */
export function indexOfWord(folded: string, word: string, from: number): number {
  let at = folded.indexOf(word, from);
  while (at >= 0 && !isWholeWord(folded, at, at + word.length)) at = folded.indexOf(word, at + word.length);
  return at;
}

function isWholeWord(folded: string, start: number, end: number): boolean {
  if (kindAt(folded, start) !== LETTER || end - start >= MAX_WORD_LENGTH) return true;
  if (start > 0 && kindAt(folded, start - 1) === LETTER) return false;
  const endsInSymbol = "+#".includes(folded[end - 1]);
  if (endsInSymbol) return true;
  return kindAt(folded, end) !== LETTER && endOfSymbols(folded, end) === end;
}

/** Whether the words follow one another in one paragraph, with nothing but spaces and punctuation between. */
export function holdsPhrase(folded: string, [first, ...rest]: string[]): boolean {
  for (let start = indexOfWord(folded, first, 0); start >= 0; start = indexOfWord(folded, first, start + 1)) {
    if (continuesWith(folded, start + first.length, rest)) return true;
  }
  return false;
}

function continuesWith(folded: string, from: number, wanted: string[]): boolean {
  let at = from;
  for (const word of wanted) {
    let lineBreaks = 0;
    for (; at < folded.length && isSeparator(kindAt(folded, at)); at++) {
      if (folded[at] === "\n") lineBreaks++;
      if (lineBreaks > 1) return false;
    }
    if (!folded.startsWith(word, at) || !isWholeWord(folded, at, at + word.length)) return false;
    at += word.length;
  }
  return true;
}

function isSeparator(kind: number): boolean {
  return kind === GAP || kind === JOINER;
}

/** True for Chinese, Japanese and Korean. */
export function isUnspaced(word: string): boolean {
  return kindAt(word, 0) === UNSPACED;
}

/** True for the pairs that `eachWord` gives between two parts that touch. */
export function isPair(word: string): boolean {
  return isUnspaced(word) ? endOfCharacter(word, 0) < word.length : /[-_./:]/.test(word);
}

/** The words that the runtime's dictionaries see in text without spaces. */
export function dictionaryWords(run: string): Intl.SegmentData[] {
  segmenter ??= new Intl.Segmenter(undefined, { granularity: "word" });
  return [...segmenter.segment(run)].filter((part) => part.isWordLike);
}
