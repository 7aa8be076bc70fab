import { ENGLISH, GERMAN, irregularForms, type Language, OTHER_LANGUAGES } from "../index/languages.ts";
import { postingCount, postingNote, type TextReader } from "../index/mod.ts";
import { compoundsWith, MIN_COMPOUND_PART } from "./_compounds.ts";
import { isEnglishWord } from "./_english_words.ts";
import type { Query } from "./_query.ts";

const MAX_FORMS = 24;
/** What another form of a word counts for, where the word as typed counts 1. */
const VARIANT_WEIGHT = 0.65;
/** The same, by the endings of a language that the query may not be in. */
const UNSURE_WEIGHT = 0.4;
/** A longer query has other words to find its notes by, so it is spared a look for joiners in words that notes hold. */
const MAX_SHORT_QUERY_WORDS = 4;
/** A shorter word would have a stem in some language by chance. */
const MIN_LENGTH_TO_GUESS_LANGUAGE = 5;
/** How many letters a form may have after its stem. A short stem starts many unrelated words, so it gets fewer. */
const MAX_SUFFIX_LENGTH = 9;
const MAX_SUFFIX_LENGTH_OF_SHORT_STEM = 5;
const MAX_SHORT_STEM_LENGTH = 3;
/** A shorter word ends many others by chance, so it is looked for in compounds only in a brain with some German. */
const MIN_LENGTH_TO_GUESS_COMPOUNDS = 7;
const WORDS_PER_SENTENCE = 20;
const KATAKANA_OFFSET = 0x60;

/** One spelling that counts as a term, and the notes that hold it. */
export interface Form {
  word: string;
  weight: number;
  postings: readonly number[];
  /** A longer word that has the term as a part. */
  isCompound: boolean;
}

/** A word of the query, with its inflections in this brain. */
export interface Term {
  word: string;
  forms: Form[];
  /** BM25's inverse document frequency: more for a word that few notes hold. */
  idf: number;
  /** The same among sentences. A word that every long note holds somewhere still tells their passages apart. */
  passageIdf: number;
  /** How many notes hold any of its forms. */
  noteCount: number;
}

export function inverseFrequency(holders: number, noteCount: number): number {
  return Math.log(1 + (noteCount - holders + 0.5) / (holders + 0.5));
}

/** The term, counting for a share of what it did. */
export function weakened(term: Term, share: number): Term {
  return { ...term, idf: term.idf * share, passageIdf: term.passageIdf * share };
}

/** Turns words into terms for one query. */
export class Lexicon {
  readonly #query: Query;
  readonly #languages: Language[];
  #germanMarkers?: number;

  constructor(readonly reader: TextReader, query: Query) {
    this.#query = query;
    this.#languages = languagesFor(query, reader);
  }

  term(word: string, inflect: boolean): Term {
    if (!inflect) return this.#termIn(word, []);
    const term = this.#termIn(word, this.#languages);
    if (term.noteCount > 0 || this.#query.language) return term;
    // A word that no note holds in any form may be of a language that nothing else gave away.
    return this.#termIn(word, OTHER_LANGUAGES);
  }

  /** With no languages, the word is neither inflected nor split. */
  #termIn(word: string, languages: Language[]): Term {
    const inflect = languages.length > 0;
    const weights = inflect && canInflect(word) ? this.#inflections(word, languages) : new Map([[word, 1]]);
    for (const other of respellings(word)) weights.set(other, VARIANT_WEIGHT);
    if (inflect && this.#mayLackJoiner(word, weights)) {
      for (const other of this.reader.knownWords(withJoiners(word))) weights.set(other, VARIANT_WEIGHT);
    }
    const compounds = inflect && this.#mayBeInCompounds(word) ? compoundsWith(word, this.reader) : [];
    const forms = [
      ...[...weights].slice(0, MAX_FORMS).map(([form, weight]) => this.#form(form, weight, false)),
      ...[...new Set(compounds).difference(weights)].slice(0, MAX_FORMS).map((form) =>
        this.#form(form, UNSURE_WEIGHT, true)
      ),
    ].filter((form) => form.postings.length > 0);
    const noteCount = this.#countNotes(forms);
    const idf = inverseFrequency(noteCount, this.reader.noteCount);
    return { word, forms, noteCount, idf, passageIdf: this.#passageIdf(forms) };
  }

  /** The index knows no sentences, so each use of the word is taken to stand in its own. */
  #passageIdf(forms: Form[]): number {
    const sentences = this.reader.noteCount * Math.max(1, this.reader.meanLength / WORDS_PER_SENTENCE);
    let uses = 0;
    for (const { postings } of forms) {
      for (const posting of postings) uses += postingCount(posting);
    }
    return inverseFrequency(Math.min(uses, sentences), sentences);
  }

  #form(word: string, weight: number, isCompound: boolean): Form {
    return { word, weight, isCompound, postings: this.reader.postings(word) };
  }

  #mayBeInCompounds(word: string): boolean {
    if (word.length < MIN_COMPOUND_PART || !/^[a-z]+$/.test(word)) return false;
    if (this.#query.language) return this.#query.language === GERMAN;
    if (this.#languages.includes(GERMAN)) return true;
    this.#germanMarkers ??= this.reader.knownWords(GERMAN.markers).length;
    const mayBeGerman = word.length >= MIN_LENGTH_TO_GUESS_COMPOUNDS || this.#germanMarkers > 0;
    return mayBeGerman && !isEnglishWord(word);
  }

  #mayLackJoiner(word: string, weights: Map<string, number>): boolean {
    if (this.#query.words.length <= MAX_SHORT_QUERY_WORDS) return true;
    const hasOtherForms = weights.size > 1;
    return !hasOtherForms && this.reader.knownWords([word]).length === 0;
  }

  /** The word and its other forms, each with its weight. */
  #inflections(word: string, languages: Language[]): Map<string, number> {
    const weights = new Map([[word, 1]]);
    for (const form of irregularForms(word)) weights.getOrInsert(form, VARIANT_WEIGHT);
    const isGuessing = languages === OTHER_LANGUAGES;
    if (isGuessing && word.length < MIN_LENGTH_TO_GUESS_LANGUAGE) return weights;
    for (const language of languages) {
      const weight = language === languages[0] ? VARIANT_WEIGHT : UNSURE_WEIGHT;
      const stem = language.stem(word);
      for (const other of this.#wordsStartingLike(stem, language)) {
        if (!weights.has(other) && language.stem(other) === stem) weights.set(other, weight);
      }
    }
    return weights;
  }

  #wordsStartingLike(stem: string, language: Language): string[] {
    // An English stem may end in a letter that some of its words lack: "happi", "hope".
    const prefix = language === ENGLISH ? stem.replace(/(?<=...)[eil]$|(?<=..)i$/, "") : stem;
    const maxSuffix = stem.length <= MAX_SHORT_STEM_LENGTH ? MAX_SUFFIX_LENGTH_OF_SHORT_STEM : MAX_SUFFIX_LENGTH;
    return this.reader.wordsStarting(prefix, stem.length + maxSuffix);
  }

  #countNotes(forms: Form[]): number {
    if (forms.length === 0) return 0;
    if (forms.length === 1) return forms[0].postings.length;
    const seen = new Uint8Array(this.reader.lastNumber + 1);
    let count = 0;
    for (const { postings } of forms) {
      for (const posting of postings) {
        const n = postingNote(posting);
        if (seen[n] === 0) count++;
        seen[n] = 1;
      }
    }
    return count;
  }
}

/** The languages to inflect a query's words in, likeliest first. When the query does not tell, the brain's notes do. */
function languagesFor({ language }: Query, reader: TextReader): Language[] {
  if (language === ENGLISH) return [ENGLISH];
  if (language) return [language, ENGLISH];
  const present = new Set(reader.knownWords(OTHER_LANGUAGES.flatMap(({ markers }) => markers)));
  const isInBrain = ({ markers }: Language): boolean =>
    markers.filter((word) => present.has(word)).length > markers.length / 2;
  return [ENGLISH, ...OTHER_LANGUAGES.filter(isInBrain)];
}

/** Plain Latin, Greek or Cyrillic letters. */
function canInflect(word: string): boolean {
  return /^[a-z\u0370-\u04ff]{2,}$/.test(word);
}

/** "wi-fi" for "wifi", and "node.js" for "nodejs". */
function withJoiners(word: string): string[] {
  if (!/^[a-z]{4,24}$/.test(word)) return [];
  const spellings: string[] = [];
  for (let at = 1; at < word.length - 1; at++) {
    for (const joiner of "-_.") spellings.push(word.slice(0, at) + joiner + word.slice(at));
  }
  return spellings;
}

/** The word in hiragana alone, and in katakana alone. */
function inEitherKana(word: string): string[] {
  const shifted = (letters: RegExp, offset: number): string =>
    word.replace(letters, (letter) => String.fromCharCode(letter.charCodeAt(0) + offset));
  return [shifted(/[ぁ-ゖ]/g, KATAKANA_OFFSET), shifted(/[ァ-ヶ]/g, -KATAKANA_OFFSET)];
}

/** "e-mail" and "email", "utf8" and "utf-8", "dry-run" and "dry_run", "だめ" and "ダメ". */
function respellings(word: string): string[] {
  if (/^[ぁ-ー]{2}$/.test(word)) return inEitherKana(word).filter((other) => other !== word);
  const parts = /^([a-z]+)[-_]([a-z0-9]+)$/.exec(word) ?? /^([a-z]+)(\d+)$/.exec(word);
  if (!parts) return [];
  const [, first, second] = parts;
  return ["", "-", "_"].map((joiner) => first + joiner + second).filter((other) => other !== word);
}
