import SearchableMap from "minisearch/SearchableMap";
import { postingNote } from "../index/mod.ts";
import { notesHolding } from "./_candidates.ts";
import { isStopWord } from "./_languages.ts";
import type { Lexicon, Term } from "./_terms.ts";

const ALPHABETS = ["abcdefghijklmnopqrstuvwxyz", "абвгдежзиклмнопрстуфхцчшщъыьэюя", "αβγδεζηθικλμνξοπρστυφχψω"];
const SHORTEST_CORRECTED = 4;
const SHORTEST_WITH_TWO_SLIPS = 8;
const SHORTEST_PART = 3;
const MOST_GUESSES = 8;
const COMMONNESS_WEIGHT = 0.2;

/**
 * What a word that no note holds most likely meant. `scores` has each note's score on the rest of the query: of several
 * guesses, the one that goes with the other words wins.
 */
export function correct(word: string, lexicon: Lexicon, scores: Float32Array): Term[] {
  const alphabet = ALPHABETS.find((letters) => letters.includes(word[0])) ?? blockOf(word);
  // A word with more than one digit, or one at its end, is a code: the one next to it is another thing.
  if (!alphabet || word.length < SHORTEST_CORRECTED || /\d.*\d|\d$|[-_./:+#]/.test(word)) return [];
  const meant = best(lexicon.reader.known(oneSlipFrom(word, alphabet)), lexicon, scores) ??
    best(twoSlipsFrom(word, lexicon), lexicon, scores) ?? best(completions(word, lexicon), lexicon, scores);
  return (meant ? [meant] : runTogether(word, lexicon)).map((part) => lexicon.term(part, true));
}

/** From Armenian to Tamil and Sinhala, a script's common letters lie in one block of 128 characters. */
function blockOf(word: string): string | undefined {
  const first = word.charCodeAt(0) & ~127;
  if (first < 0x500 || first >= 0xe00) return undefined;
  return String.fromCharCode(...Array.from({ length: 128 }, (_, at) => first + at));
}

function best(guesses: string[], lexicon: Lexicon, scores: Float32Array): string | undefined {
  const weighed = guesses.slice(0, MOST_GUESSES).map((word) => {
    const postings = isStopWord(word) ? [] : lexicon.reader.postings(word);
    const company = postings.reduce((most, posting) => Math.max(most, scores[postingNote(posting)]), 0);
    return { word, notes: postings.length, fit: company + COMMONNESS_WEIGHT * Math.log(postings.length) };
  });
  return weighed.filter((guess) => guess.notes > 0).sort((a, b) => b.fit - a.fit)[0]?.word;
}

/** Commonest kinds first: two letters swapped, one left out, one too many, one wrong. */
function oneSlipFrom(word: string, alphabet: string): string[] {
  const cuts = Array.from({ length: word.length + 1 }, (_, at) => [word.slice(0, at), word.slice(at)]);
  const letters = [...alphabet];
  const guesses = new Set([
    ...cuts.slice(0, -2).map(([start, end]) => start + end[1] + end[0] + end.slice(2)),
    ...cuts.flatMap(([start, end]) => letters.map((letter) => start + letter + end)),
    ...cuts.map(([start, end]) => start + end.slice(1)),
    ...cuts.slice(0, -1).flatMap(([start, end]) => letters.map((letter) => start + letter + end.slice(1))),
  ]);
  guesses.delete(word);
  return [...guesses];
}

function twoSlipsFrom(word: string, lexicon: Lexicon): string[] {
  if (word.length < SHORTEST_WITH_TWO_SLIPS) return [];
  const near = lexicon.reader.wordsStarting(word.slice(0, 3), word.length + 2)
    .filter((other) => other.length >= word.length - 2);
  return [...SearchableMap.from(near.map((other) => [other, true])).fuzzyGet(word, 2).keys()];
}

/** The two words of "notetaking", when a note has them side by side. */
function runTogether(word: string, { reader }: Lexicon): string[] {
  for (let at = SHORTEST_PART; at <= word.length - SHORTEST_PART; at++) {
    const parts = [word.slice(0, at), word.slice(at)];
    if (!parts.some(isStopWord) && reader.known(parts).length === 2 && notesHolding(reader, parts, 1).length > 0) {
      return parts;
    }
  }
  return [];
}

/** The start of a longer word: "kube" for "kubernetes". */
function completions(word: string, lexicon: Lexicon): string[] {
  return lexicon.reader.wordsStarting(word, 64).sort((a, b) => a.length - b.length);
}
