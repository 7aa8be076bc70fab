import {
  camelCaseWords,
  fold,
  indexOfWord,
  NAME_WEIGHT,
  postingCount,
  postingLength,
  postingNote,
  type StoredNote,
} from "../index/mod.ts";
import { SNIPPET_LENGTH } from "./_snippet.ts";
import type { Term } from "./_terms.ts";

/** How soon repeats of a word stop counting. */
const BM25_K1 = 1.2;
/** How much a note's length counts against it. */
const BM25_B = 0.75;
/** Room for a stop word or two between terms that still stand together. */
const MAX_PROXIMITY_GAP = 13;
/** What the best passage and the words that stand together count for, where the whole note counts 1. */
const PASSAGE_WEIGHT = 0.4;
const MAX_FREQUENCY_SCORE = 1 + BM25_K1;
/** Keeps one enormous note from holding up a search. */
const MAX_OCCURRENCES = 2_000;
const MAX_WHOLES = 20;
/** What a part of a camelCase word counts for, where the word by itself counts 1. */
const PART_WEIGHT = 0.65;
/** Less than this is a rounding error of the sliding window. */
const MIN_IMPROVEMENT = 1e-9;

/** BM25's reward for repeats: 1 for one use in a note of mean length, and never more than `1 + BM25_K1`. */
function termFrequencyScore(count: number, relativeLength: number): number {
  return count * (BM25_K1 + 1) / (count + BM25_K1 * (1 - BM25_B + BM25_B * relativeLength));
}

/** The first pass: adds a term's BM25 score to every note that holds it, from the postings alone. */
export function addTermScores(scores: Float32Array, term: Term, meanLength: number): void {
  const counts = new Float32Array(scores.length);
  for (const { postings, weight } of term.forms) {
    for (const posting of postings) counts[postingNote(posting)] += weight * postingCount(posting);
  }
  for (const { postings } of term.forms) {
    for (const posting of postings) {
      const n = postingNote(posting);
      scores[n] += term.idf * termFrequencyScore(counts[n], postingLength(posting) / meanLength);
      // A note that holds several forms of the term is scored once.
      counts[n] = 0;
    }
  }
}

interface Occurrence {
  /** The term's place in the query. */
  term: number;
  weight: number;
  start: number;
  end: number;
}

export interface TextScore {
  /** From 0 to about 1, where 1 is a note that is all about every term. */
  score: number;
  /** The share of the query that the note holds, rare words counting for more. */
  coverage: number;
  /** Where the best passage starts in the folded body; absent when only names or properties match. */
  passageStart?: number;
}

/** The second pass: reads a note's words, and scores the whole, its best passage, and words that stand together. */
export function textScorer(terms: Term[], meanLength: number): (note: StoredNote) => TextScore {
  const spellings = new Set(terms.flatMap(({ forms }) => forms.map(({ word }) => word)));
  return (note) => scoreText(note, terms, spellings, meanLength);
}

function scoreText(note: StoredNote, terms: Term[], spellings: Set<string>, meanLength: number): TextScore {
  const inBody = findOccurrences(note.body, terms, spellings);
  const inNames = findOccurrences(note.names, terms, spellings);
  const outsideBody = terms.map(() => 0);
  for (const { term, weight } of inNames) outsideBody[term] += weight * NAME_WEIGHT;
  for (const { term, weight } of findOccurrences(note.details, terms, spellings)) outsideBody[term] += weight;
  const counts = [...outsideBody];
  for (const { term, weight } of inBody) counts[term] += weight;

  const weightedSum = (value: (term: number) => number): number =>
    terms.reduce((total, { idf }, at) => total + idf * value(at), 0);
  const wholeNote = weightedSum((term) => termFrequencyScore(counts[term], note.length / meanLength));
  const passage = bestPassage(inBody, terms, outsideBody.map((count) => Math.min(1, count)));
  const proximity = proximityScore([inNames, inBody], terms);
  const totalWeight = weightedSum(() => 1) || 1;
  const maxInPassage = terms.reduce((total, { passageIdf }) => total + passageIdf, 0) * (MAX_FREQUENCY_SCORE + 1);
  const maxScore = totalWeight * MAX_FREQUENCY_SCORE + PASSAGE_WEIGHT * maxInPassage;
  return {
    score: (wholeNote + PASSAGE_WEIGHT * (passage.score + proximity)) / maxScore,
    coverage: weightedSum((term) => counts[term] > 0 ? 1 : 0) / totalWeight,
    passageStart: passage.start,
  };
}

function findOccurrences(text: string, terms: Term[], spellings: Set<string>): Occurrence[] {
  const folded = fold(text);
  const found: Occurrence[] = [];
  const wholes = wordsByPart(text, spellings);
  terms.forEach(({ forms }, term) => {
    const limit = found.length + MAX_OCCURRENCES;
    const addAll = (whole: string, word: string, weight: number): void => {
      let at = indexOfWord(folded, whole, 0);
      while (at >= 0 && found.length < limit) {
        const start = at + whole.indexOf(word);
        found.push({ term, weight, start, end: start + word.length });
        at = indexOfWord(folded, whole, at + whole.length);
      }
    };
    for (const { word, weight } of forms) {
      addAll(word, word, weight);
      for (const whole of wholes.get(word)?.values().take(MAX_WHOLES) ?? []) addAll(whole, word, weight * PART_WEIGHT);
    }
  });
  return found.sort((a, b) => a.start - b.start);
}

/** The camelCase words of a text, folded, under each of their parts that is wanted. */
function wordsByPart(text: string, wanted: Set<string>): Map<string, Set<string>> {
  const wholes = new Map<string, Set<string>>();
  for (const parts of camelCaseWords(text)) {
    for (const part of parts) {
      if (wanted.has(part)) wholes.getOrInsertComputed(part, () => new Set()).add(parts.join(""));
    }
  }
  return wholes;
}

interface Passage {
  score: number;
  start?: number;
}

/** Slides a window over the body. A passage is read under its note's title, so `baseCounts` count in each. */
function bestPassage(found: Occurrence[], terms: Term[], baseCounts: number[]): Passage {
  const counts = [...baseCounts];
  const scoreOf = (term: number): number => terms[term].passageIdf * termFrequencyScore(counts[term], 1);
  let score = terms.reduce((total, _, term) => total + scoreOf(term), 0);
  const addToCount = (term: number, amount: number): void => {
    score -= scoreOf(term);
    counts[term] += amount;
    score += scoreOf(term);
  };
  let best: Passage = { score };
  let first = 0;
  for (const occurrence of found) {
    addToCount(occurrence.term, occurrence.weight);
    while (occurrence.start - found[first].start > SNIPPET_LENGTH) {
      addToCount(found[first].term, -found[first].weight);
      first++;
    }
    if (score > best.score + MIN_IMPROVEMENT) best = { score, start: found[first].start };
  }
  return best;
}

/** Rewards, once for each, the pairs of terms that follow one another in the note as they do in the query. */
function proximityScore(fields: Occurrence[][], terms: Term[]): number {
  const paired = new Set<number>();
  for (const found of fields) {
    for (let at = 1; at < found.length; at++) {
      const before = found[at - 1];
      const after = found[at];
      if (after.term === before.term + 1 && after.start - before.end <= MAX_PROXIMITY_GAP) paired.add(after.term);
    }
  }
  return [...paired].reduce((total, term) => total + Math.min(terms[term - 1].passageIdf, terms[term].passageIdf), 0);
}
