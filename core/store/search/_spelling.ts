import SearchableMap from "minisearch/SearchableMap";
import { isStopWord } from "../index/languages.ts";
import { MAX_WORD_LENGTH, postingNote } from "../index/mod.ts";
import { notesWithPhrase } from "./_candidates.ts";
import { isEnglishWord } from "./_english_words.ts";
import type { Lexicon } from "./_terms.ts";

const ALPHABETS = ["abcdefghijklmnopqrstuvwxyz", "абвгдежзиклмнопрстуфхцчшщъыьэюя", "αβγδεζηθικλμνξοπρστυφχψω"];
const MIN_LENGTH_TO_CORRECT = 4;
const MIN_LENGTH_FOR_TWO_EDITS = 8;
/** A shorter word with one letter changed is as likely another name, or a word of another language. */
const MIN_LENGTH_TO_REPLACE_A_LETTER = 6;
const MIN_PART_LENGTH = 3;
const MAX_GUESSES = 8;
const COMMONNESS_WEIGHT = 0.2;
/** A word with two typos is looked for among those that share this many of its first letters. */
const SHARED_PREFIX_LENGTH = 3;

/** From Armenian to Tamil and Sinhala, a script's common letters lie in one block of 128 characters. */
const BLOCK_SIZE = 128;
const ARMENIAN_BLOCK = 0x500;
const THAI_BLOCK = 0xe00;

/** A word with a symbol, more than one digit, or a digit at its end. The code next to it is another thing. */
const CODE = /\d.*\d|\d$|[-_./:+#]/;

export interface Guess {
  words: string[];
  /** The word may well be meant as it was typed. */
  isDoubtful: boolean;
}

/**
 * What a word that no note holds most likely meant. `scores` has each note's score on the rest of the query: of several
 * guesses, the one that goes with the other words wins.
 */
export function correctSpelling(word: string, lexicon: Lexicon, scores: Float32Array): Guess | undefined {
  const alphabet = ALPHABETS.find((letters) => letters.includes(word[0])) ?? unicodeBlockOf(word);
  if (!alphabet || word.length < MIN_LENGTH_TO_CORRECT || CODE.test(word)) return undefined;
  const bestOf = (guesses: string[]): string | undefined => bestGuess(guesses, lexicon, scores);
  const guess = bestOf(lexicon.reader.knownWords(oneEditFrom(word, alphabet))) ??
    bestOf(twoEditsFrom(word, lexicon)) ??
    bestOf(completions(word, lexicon));
  if (guess) return { words: [guess], isDoubtful: isDoubtful(word, guess) };
  const parts = splitInTwo(word, lexicon);
  return parts.length > 0 ? { words: parts, isDoubtful: false } : undefined;
}

function isDoubtful(word: string, guess: string): boolean {
  if (isEnglishWord(word)) return true;
  if (word.length >= MIN_LENGTH_TO_REPLACE_A_LETTER || guess.length !== word.length) return false;
  // In other scripts, most words are that short.
  if (!/^[a-z]+$/.test(word)) return false;
  const changedLetters = [...word].filter((letter, at) => letter !== guess[at]);
  return changedLetters.length === 1;
}

function unicodeBlockOf(word: string): string | undefined {
  const first = Math.floor(word.charCodeAt(0) / BLOCK_SIZE) * BLOCK_SIZE;
  if (first < ARMENIAN_BLOCK || first >= THAI_BLOCK) return undefined;
  return String.fromCharCode(...Array.from({ length: BLOCK_SIZE }, (_, at) => first + at));
}

function bestGuess(guesses: string[], lexicon: Lexicon, scores: Float32Array): string | undefined {
  const weighed = guesses.slice(0, MAX_GUESSES).map((word) => {
    const postings = isStopWord(word) ? [] : lexicon.reader.postings(word);
    const bestNoteScore = postings.reduce((best, posting) => Math.max(best, scores[postingNote(posting)]), 0);
    return { word, noteCount: postings.length, fit: bestNoteScore + COMMONNESS_WEIGHT * Math.log(postings.length) };
  });
  const inUse = weighed.filter((guess) => guess.noteCount > 0);
  return inUse.sort((a, b) => b.fit - a.fit)[0]?.word;
}

/** Commonest kinds first: two letters swapped, one left out, one too many, one wrong. */
function oneEditFrom(word: string, alphabet: string): string[] {
  const cuts = Array.from({ length: word.length + 1 }, (_, at) => [word.slice(0, at), word.slice(at)]);
  const letters = [...alphabet];
  const swaps = cuts.slice(0, -2).map(([start, end]) => start + end[1] + end[0] + end.slice(2));
  const insertions = cuts.flatMap(([start, end]) => letters.map((letter) => start + letter + end));
  const deletions = cuts.map(([start, end]) => start + end.slice(1));
  const replacements = cuts.slice(0, -1).flatMap(([start, end]) => {
    return letters.map((letter) => start + letter + end.slice(1));
  });
  const guesses = new Set([...swaps, ...insertions, ...deletions, ...replacements]);
  guesses.delete(word);
  return [...guesses];
}

function twoEditsFrom(word: string, lexicon: Lexicon): string[] {
  if (word.length < MIN_LENGTH_FOR_TWO_EDITS) return [];
  const edits = 2;
  const candidates = lexicon.reader
    .wordsStarting(word.slice(0, SHARED_PREFIX_LENGTH), word.length + edits)
    .filter((other) => other.length >= word.length - edits);
  const searchable = SearchableMap.from(candidates.map((other) => [other, true]));
  return [...searchable.fuzzyGet(word, edits).keys()];
}

/** The two words of "notetaking", when a note has them side by side. */
function splitInTwo(word: string, { reader }: Lexicon): string[] {
  for (let at = MIN_PART_LENGTH; at <= word.length - MIN_PART_LENGTH; at++) {
    const parts = [word.slice(0, at), word.slice(at)];
    if (parts.some(isStopWord) || reader.knownWords(parts).length !== parts.length) continue;
    if (notesWithPhrase(reader, parts, 1).length > 0) return parts;
  }
  return [];
}

/** The start of a longer word: "kube" for "kubernetes". */
function completions(word: string, lexicon: Lexicon): string[] {
  return lexicon.reader.wordsStarting(word, MAX_WORD_LENGTH).sort((a, b) => a.length - b.length);
}
