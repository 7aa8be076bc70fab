import { postingNote, type TextReader } from "../index/mod.ts";
import { ENGLISH, irregularForms, type Language, OTHER_LANGUAGES } from "./_languages.ts";
import type { Query } from "./_query.ts";

const MOST_FORMS = 24;
/** What another form of a word counts for, where the word as typed counts 1. */
const VARIANT_WEIGHT = 0.65;
/** The same, by the endings of a language that the query may not be in. */
const UNSURE_WEIGHT = 0.4;
/** A longer query has other words to find its notes by, so it is spared a look for joiners in words that notes hold. */
const FEW_WORDS = 4;

/** One spelling that counts as a term, and the notes that hold it. */
export interface Form {
  word: string;
  weight: number;
  postings: number[];
}

/** A word of the query, with its inflections in this brain. */
export interface Term {
  word: string;
  forms: Form[];
  /** How much a match tells: more for a word that few notes hold. */
  rarity: number;
  notes: number;
}

/** Turns words into terms for one query. */
export class Lexicon {
  readonly #query: Query;
  readonly #languages: Language[];

  constructor(readonly reader: TextReader, query: Query) {
    this.#query = query;
    const markers = query.language === ENGLISH ? [] : OTHER_LANGUAGES.flatMap((language) => language.markers);
    const held = new Set(markers.length ? reader.known(markers) : []);
    const inBrain = OTHER_LANGUAGES.filter((language) =>
      language.markers.filter((word) => held.has(word)).length > language.markers.length / 2
    );
    const own = query.language && query.language !== ENGLISH;
    this.#languages = own ? [query.language!, ENGLISH] : [ENGLISH, ...inBrain];
  }

  term(word: string, inflect: boolean): Term {
    const term = this.#inLanguages(word, inflect ? this.#languages : []);
    // A word that no note holds in any form may be of a language that nothing else gave away.
    return term.notes || !inflect || this.#query.language ? term : this.#inLanguages(word, OTHER_LANGUAGES);
  }

  #inLanguages(word: string, languages: Language[]): Term {
    const weights = languages.length && canInflect(word) ? this.#inflections(word, languages) : new Map([[word, 1]]);
    for (const other of respellings(word)) weights.set(other, VARIANT_WEIGHT);
    const worthALook = this.#query.words.length <= FEW_WORDS ||
      (weights.size === 1 && !this.reader.known([word]).length);
    if (languages.length && worthALook) {
      for (const other of this.reader.known(withJoiners(word))) weights.set(other, VARIANT_WEIGHT);
    }
    const forms = [...weights].slice(0, MOST_FORMS)
      .map(([form, weight]) => ({ word: form, weight, postings: this.reader.postings(form) }))
      .filter((form) => form.postings.length > 0);
    const notes = forms.length === 1 ? forms[0].postings.length : this.#countNotes(forms);
    return { word, forms, notes, rarity: Math.log(1 + (this.reader.noteCount - notes + 0.5) / (notes + 0.5)) };
  }

  #inflections(word: string, languages: Language[]): Map<string, number> {
    const weights = new Map([[word, 1]]);
    for (const form of irregularForms(word)) if (form !== word) weights.set(form, VARIANT_WEIGHT);
    languages.forEach((language, order) => {
      const stem = language.stem(word);
      if (languages === OTHER_LANGUAGES && word.length < 5) return;
      // A stem may end in a letter that some of its words lack: "happi", "hope".
      const start = language === ENGLISH && stem.length > 2 ? stem.replace(/(?<=...)[eil]$|(?<=..)i$/, "") : stem;
      for (const other of this.reader.wordsStarting(start, stem.length + (stem.length < 4 ? 5 : 9))) {
        if (!weights.has(other) && language.stem(other) === stem) {
          weights.set(other, order === 0 ? VARIANT_WEIGHT : UNSURE_WEIGHT);
        }
      }
    });
    return weights;
  }

  #countNotes(forms: Form[]): number {
    const seen = new Uint8Array(forms.length ? this.reader.lastNumber + 1 : 0);
    let count = 0;
    for (const { postings } of forms) {
      for (const posting of postings) {
        count += 1 - seen[postingNote(posting)];
        seen[postingNote(posting)] = 1;
      }
    }
    return count;
  }
}

/** Plain Latin, Greek or Cyrillic letters. */
function canInflect(word: string): boolean {
  return /^[a-z\u0370-\u04ff]{2,}$/.test(word);
}

/** "wi-fi" for "wifi", and "node.js" for "nodejs". */
function withJoiners(word: string): string[] {
  if (!/^[a-z]{4,24}$/.test(word)) return [];
  return Array.from(
    word.slice(2),
    (_, at) => [..."-_."].map((joiner) => word.slice(0, at + 1) + joiner + word.slice(at + 1)),
  )
    .flat();
}

/** "e-mail" and "email", "utf8" and "utf-8", "dry-run" and "dry_run". */
function respellings(word: string): string[] {
  const parts = /^([a-z]+)[-_]([a-z0-9]+)$/.exec(word) ?? /^([a-z]+)(\d+)$/.exec(word);
  return parts ? ["", "-", "_"].map((joiner) => parts[1] + joiner + parts[2]).filter((other) => other !== word) : [];
}
