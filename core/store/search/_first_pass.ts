// Turns a query's words into terms, and scores every note from the postings alone.
import { isPair, splitCamelCase, words } from "../index/mod.ts";
import type { Query } from "./_query.ts";
import { addTermScores } from "./_scoring.ts";
import { correctSpelling } from "./_spelling.ts";
import { type Lexicon, type Term, weakened } from "./_terms.ts";

const MAX_CORRECTIONS = 4;
const CORRECTION_WEIGHT = 0.8;

export interface Correction {
  from: string;
  to: string;
}

export interface FirstPass {
  terms: Term[];
  /** Each note's BM25 score, by its number. */
  scores: Float32Array;
  /** Words that no note holds, and what was searched for instead. */
  corrections: Correction[];
  /** Words that no note holds but that may be meant as typed, and what else they might be. */
  suggestions: Correction[];
}

/** `weights` lowers some of the words. */
export function firstPass(lexicon: Lexicon, query: Query, weights: Map<string, number>): FirstPass {
  const { reader } = lexicon;
  const pass: FirstPass = {
    terms: [],
    scores: new Float32Array(reader.lastNumber + 1),
    corrections: [],
    suggestions: [],
  };
  const add = (term: Term): void => {
    addTermScores(pass.scores, term, reader.meanLength);
    pass.terms.push(term);
  };
  for (const word of query.words) {
    // Two forms of one word make one term.
    if (pass.terms.some((term) => term.forms.some((form) => form.word === word && !form.isCompound))) continue;
    const whole = lexicon.term(word, !query.literal.has(word));
    const term = weakened(whole, Math.min(1, (weights.get(word) ?? Infinity) / whole.idf));
    const parts = term.noteCount === 0 ? knownParts(word, query, lexicon) : [];
    for (const part of parts.length > 0 ? parts : [term]) add(part);
  }
  const quoted = query.onlyPhrases ? query.phrases.flat() : [];
  correctUnknownTerms(pass, lexicon, new Set([...query.literal, ...quoted, ...weights.keys()]));
  const dateParts = new Set(query.dates.flatMap(words).filter(isPair));
  for (const pair of dateParts.difference(new Set(query.words))) {
    const term = lexicon.term(pair, false);
    if (term.noteCount > 0) add(term);
  }
  return pass;
}

/** The parts of `orderHistory`, when no note has it but notes have them all. */
function knownParts(word: string, { text, phrases }: Query, lexicon: Lexicon): Term[] {
  if (phrases.flat().includes(word)) return [];
  const typed = text.match(/[A-Za-z\d]+/g)?.find((token) => token.toLowerCase() === word);
  const parts = splitCamelCase(typed ?? "");
  if (parts.length < 2) return [];
  const terms = parts.map((part) => lexicon.term(part.toLowerCase(), true));
  return terms.every(({ noteCount }) => noteCount > 0) ? terms : [];
}

/** Replaces the words that no note holds with what they surely meant, and adds those to the scores. */
function correctUnknownTerms(pass: FirstPass, lexicon: Lexicon, keptAsTyped: Set<string>): void {
  const { terms, scores } = pass;
  const unknownTerms = terms.filter((term) => term.noteCount === 0 && !keptAsTyped.has(term.word));
  for (const unknown of unknownTerms.slice(0, MAX_CORRECTIONS)) {
    const guess = correctSpelling(unknown.word, lexicon, scores);
    if (!guess) continue;
    const correction = { from: unknown.word, to: guess.words.join(" ") };
    if (guess.isDoubtful) {
      pass.suggestions.push(correction);
      continue;
    }
    const replacements = guess.words.map((word) => weakened(lexicon.term(word, true), CORRECTION_WEIGHT));
    for (const term of replacements) addTermScores(scores, term, lexicon.reader.meanLength);
    terms.splice(terms.indexOf(unknown), 1, ...replacements);
    pass.corrections.push(correction);
  }
}
