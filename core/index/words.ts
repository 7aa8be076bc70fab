/** The one place where text is cut into words, for notes and queries alike. */

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}ー`;
const DICTIONARY = String.raw`\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const LETTER = String.raw`[[\p{L}\p{N}\p{M}]--[${UNSPACED}${DICTIONARY}]]`;

// Most text needs only the first, which is far cheaper to compile and to run.
const PLAIN_RUN = /[a-z0-9]{1,64}(?:(?:\+\+|#)(?![a-z]))?|\n/g;
const ANY_RUN = String.raw`${LETTER}{1,64}(?:(?:\+\+|#)(?![a-z]))?|\n|\p{Extended_Pictographic}` +
  `|([${UNSPACED}]{1,500})|([${DICTIONARY}]{1,500})`;
const BEYOND_PLAIN = /[^\0-\x7f\u2010-\u2027«»§°±·×]/;

const JOINERS = "-_./:";
/** Every character but letters and digits that a word can hold. */
export const WORD_SYMBOLS = `${JOINERS}~+#`;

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

let anyRun: RegExp | undefined;
let segmenter: Intl.Segmenter | undefined;

/** Drops case, accents, optional vowel points and English clitics. Line breaks stay. */
export function fold(text: string): string {
  const lower = !/[^\0-\x7f]/.test(text) ? text.toLowerCase() : text.normalize("NFKD").toLowerCase()
    .replace(/[\u0300-\u036f\u0591-\u05bd\u064b-\u0655\u0640\u00ad]/g, "")
    .replace(/[ßæœøłđıς\u2010]/g, (letter) => PLAIN_LETTERS[letter])
    .normalize("NFC");
  return lower.replace(/['’](?<=[a-z].)(?:s|t|d|m|ll|re|ve)\b/g, "");
}

/**
 * The folded words of a text in order, with "\n" for each line break.
 *
 * Between two parts that touch stands their pair: `tray.ini` gives `tray`, `tray.ini`, `ini`, and `图书` gives `图`,
 * `图~书`, `书`. Pairs make identifiers match exactly, and find words in scripts that have no spaces.
 */
export function words(text: string): string[] {
  const folded = fold(text);
  const runs = BEYOND_PLAIN.test(folded) ? anyRun ??= new RegExp(ANY_RUN, "gv") : PLAIN_RUN;
  const found: string[] = [];
  let previousEnd = -2;
  runs.lastIndex = 0;
  for (let run = runs.exec(folded); run; run = runs.exec(folded)) {
    if (run[1]) pushCharacters(run[1], found);
    else if (run[2]) found.push(...dictionaryWords(run[2]));
    else if (run[0] === "\n") found.push("\n");
    else {
      if (run.index === previousEnd + 1 && JOINERS.includes(folded[previousEnd])) {
        found.push(found[found.length - 1] + folded[previousEnd] + run[0]);
      }
      found.push(run[0]);
      previousEnd = runs.lastIndex;
    }
  }
  return found;
}

export function isPair(word: string): boolean {
  return /[-_./:~]/.test(word);
}

/** The words that the runtime's dictionaries see in unspaced text. */
export function dictionaryWords(run: string): string[] {
  segmenter ??= new Intl.Segmenter(undefined, { granularity: "word" });
  return [...segmenter.segment(run)].filter((part) => part.isWordLike).map((part) => part.segment);
}

function pushCharacters(run: string, found: string[]): void {
  let previous = "";
  for (const character of run) {
    if (previous) found.push(`${previous}~${character}`);
    found.push(character);
    previous = character;
  }
}
