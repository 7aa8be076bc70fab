// The one place where text is cut into words, for notes and queries alike.
import { HAN_AND_KANA, HANGUL, SOUTHEAST_ASIAN } from "../../base/writing_systems.ts";

/** Every character but letters and digits that a word can hold. */
export const WORD_SYMBOLS = "-_./:+#";
/** A longer run of letters is cut into pieces. */
const LONGEST_WORD = 64;
const LONGEST_DICTIONARY_RUN = 500;

const GAP = 1, JOINER = 2, LETTER = 3, ALONE = 4, UNSPACED = 5, DICTIONARY = 6;
const KINDS: [number, string][] = [
  [ALONE, String.raw`\p{Extended_Pictographic}`],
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

const kindByCode = new Uint8Array(0x110000);
let kindPatterns: [number, RegExp][] | undefined;
let segmenter: Intl.Segmenter | undefined;

/** Drops case, accents, optional vowel points and English clitics. Line breaks stay. */
export function fold(text: string): string {
  const lower = !/[^\0-\x7f]/.test(text) ? text.toLowerCase() : text.normalize("NFKD").toLowerCase()
    .replace(/[\u0300-\u036f\u0591-\u05bd\u064b-\u0655\u0640\u00ad]/g, "")
    .replace(/[ßæœøłđıς\u2010]/g, (letter) => PLAIN_LETTERS[letter])
    .normalize("NFC");
  if (!lower.includes("'") && !lower.includes("’")) return lower;
  return lower.replace(/['’](?<=[a-z].)(?:s|t|d|m|ll|re|ve)\b/g, "");
}

const kindOf = (code: number): number => kindByCode[code] || learnKind(code);

function learnKind(code: number): number {
  const character = String.fromCodePoint(code);
  // Unicode patterns take milliseconds to compile, which a plain query should not pay.
  if (code < 128) {
    return kindByCode[code] = /[a-z0-9]/i.test(character) ? LETTER : "-_./:".includes(character) ? JOINER : GAP;
  }
  kindPatterns ??= KINDS.map(([kind, source]) => [kind, new RegExp(source, "u")]);
  return kindByCode[code] = kindPatterns.find(([, pattern]) => pattern.test(character))?.[0] ?? GAP;
}

const kindAt = (text: string, at: number): number => at < text.length ? kindOf(text.codePointAt(at)!) : GAP;
const after = (text: string, at: number): number => at + (text.codePointAt(at)! > 0xffff ? 2 : 1);

function endOfRun(text: string, start: number, kind: number, longest: number): number {
  const limit = Math.min(text.length, start + longest);
  let end = start;
  while (end < limit) {
    const code = text.codePointAt(end)!;
    if (kindOf(code) !== kind) break;
    end += code > 0xffff ? 2 : 1;
  }
  return end;
}

/** Takes in the `++` of `c++` and the `#` of `c#`. */
function endOfSymbols(text: string, at: number): number {
  if (text.charCodeAt(at) === 0x20) return at;
  const end = text[at] === "#" ? at + 1 : text[at] === "+" && text[at + 1] === "+" ? at + 2 : at;
  return end === at || (text[end] >= "a" && text[end] <= "z") ? at : end;
}

/**
 * Gives the place of each word of a folded text, in order.
 *
 * Between two parts that touch stands their pair: `tray.ini` gives `tray`, `tray.ini`, `ini`, and `图书` gives `图`,
 * `图书`, `书`. Pairs make identifiers match exactly, and find words in scripts that have no spaces.
 */
export function eachWord(folded: string, visit: (start: number, end: number) => void): void {
  /** The start of the word before, when it pairs with this one. */
  let partner = -1;
  for (let at = 0, end; at < folded.length; at = end) {
    const kind = kindAt(folded, at);
    if (kind === LETTER || kind === UNSPACED) {
      end = kind === LETTER ? endOfSymbols(folded, endOfRun(folded, at, LETTER, LONGEST_WORD)) : after(folded, at);
      if (partner >= 0) visit(partner, end);
      visit(at, end);
      const next = kindAt(folded, end);
      const pairs = kind === LETTER ? next === JOINER && kindAt(folded, end + 1) === LETTER : next === UNSPACED;
      partner = pairs ? at : -1;
    } else if (kind === DICTIONARY) {
      end = endOfRun(folded, at, DICTIONARY, LONGEST_DICTIONARY_RUN);
      for (const { index, segment } of dictionaryWords(folded.slice(at, end))) {
        visit(at + index, at + index + segment.length);
      }
    } else {
      end = after(folded, at);
      if (kind === ALONE) visit(at, end);
    }
  }
}

export function words(text: string): string[] {
  const folded = fold(text);
  const found: string[] = [];
  eachWord(folded, (start, end) => found.push(folded.slice(start, end)));
  return found;
}

/** Like `indexOf`, for a whole word in folded text. */
export function indexOfWord(folded: string, word: string, from: number): number {
  let at = folded.indexOf(word, from);
  while (at >= 0 && !isWhole(folded, at, at + word.length)) at = folded.indexOf(word, at + word.length);
  return at;
}

function isWhole(folded: string, start: number, end: number): boolean {
  if (kindAt(folded, start) !== LETTER || end - start >= LONGEST_WORD) return true;
  const endsInSymbol = "+#".includes(folded[end - 1]);
  return (start === 0 || kindAt(folded, start - 1) !== LETTER) &&
    (endsInSymbol || (kindAt(folded, end) !== LETTER && endOfSymbols(folded, end) === end));
}

/** Whether the words follow one another in one paragraph, with nothing but spaces and punctuation between. */
export function holdsPhrase(folded: string, [first, ...rest]: string[]): boolean {
  for (let start = indexOfWord(folded, first, 0); start >= 0; start = indexOfWord(folded, first, start + 1)) {
    let at = start + first.length;
    const follows = (word: string): boolean => {
      for (let breaks = 0; at < folded.length && kindAt(folded, at) <= JOINER; at++) {
        if (folded[at] === "\n" && ++breaks > 1) return false;
      }
      return folded.startsWith(word, at) && isWhole(folded, at, at += word.length);
    };
    if (rest.every(follows)) return true;
  }
  return false;
}

/** True for Chinese, Japanese and Korean. */
export function isUnspaced(word: string): boolean {
  return kindAt(word, 0) === UNSPACED;
}

export function isPair(word: string): boolean {
  return isUnspaced(word) ? after(word, 0) < word.length : /[-_./:]/.test(word);
}

/** The words that the runtime's dictionaries see in text without spaces. */
export function dictionaryWords(run: string): Intl.SegmentData[] {
  segmenter ??= new Intl.Segmenter(undefined, { granularity: "word" });
  return [...segmenter.segment(run)].filter((part) => part.isWordLike);
}
