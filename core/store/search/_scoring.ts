import {
  fold,
  indexOfWord,
  NAME_WEIGHT,
  postingCount,
  postingLength,
  postingNote,
  type StoredNote,
} from "../index/mod.ts";
import type { Term } from "./_terms.ts";

/** BM25's usual k1 and b. */
const SATURATION = 1.2;
const LENGTH_EFFECT = 0.75;
/** In characters: a sentence or two. */
const PASSAGE_LENGTH = 200;
/** Room for a stop word or two between terms that still stand together. */
const NEIGHBOUR_GAP = 13;
const NEIGHBOUR_WEIGHT = 0.5;
const HIGHEST_SUM = 2 * (1 + SATURATION) + NEIGHBOUR_WEIGHT;
/** Keeps one enormous note from holding up a search. */
const MOST_OCCURRENCES = 2_000;

/** BM25's reward for repeats: 1 for one use in a note of mean length, and never more than `1 + SATURATION`. */
function repeats(count: number, relativeLength: number): number {
  return count * (SATURATION + 1) / (count + SATURATION * (1 - LENGTH_EFFECT + LENGTH_EFFECT * relativeLength));
}

/** The first pass: adds a term's BM25 score to every note that holds it, from the postings alone. */
export function addTerm(scores: Float32Array, term: Term, meanLength: number): void {
  const counts = new Float32Array(scores.length);
  for (const { postings, weight } of term.forms) {
    for (const posting of postings) counts[postingNote(posting)] += weight * postingCount(posting);
  }
  for (const { postings } of term.forms) {
    for (const posting of postings) {
      const n = postingNote(posting);
      scores[n] += term.rarity * repeats(counts[n], postingLength(posting) / meanLength);
      counts[n] = 0;
    }
  }
}

interface Occurrence {
  term: number;
  weight: number;
  start: number;
  end: number;
}

export interface Reading {
  /** From 0 to about 1, where 1 is a note that is all about every term. */
  score: number;
  /** The share of the query that the note holds, rare words counting for more. */
  coverage: number;
  /** Where the best passage starts in the folded body; absent when only names or properties match. */
  passageStart?: number;
}

/** The second pass: reads a note's words, and scores the whole, its best passage, and words that stand together. */
export function readClosely(note: StoredNote, terms: Term[], meanLength: number): Reading {
  const inBody = occurrences(note.body, terms);
  const inNames = occurrences(note.names, terms);
  const outsideBody = terms.map(() => 0);
  for (const { term, weight } of inNames) outsideBody[term] += weight * NAME_WEIGHT;
  for (const { term, weight } of occurrences(note.details, terms)) outsideBody[term] += weight;
  const counts = [...outsideBody];
  for (const { term, weight } of inBody) counts[term] += weight;

  const sum = (value: (term: number) => number): number =>
    terms.reduce((total, { rarity }, at) => total + rarity * value(at), 0);
  const whole = sum((term) => repeats(counts[term], note.length / meanLength));
  const passage = bestPassage(inBody, terms, outsideBody.map((count) => Math.min(1, count)));
  const together = neighbours([inNames, inBody], terms);
  const possible = sum(() => 1) || 1;
  return {
    score: (whole + passage.score + NEIGHBOUR_WEIGHT * together) / possible / HIGHEST_SUM,
    coverage: sum((term) => +(counts[term] > 0)) / possible,
    passageStart: passage.start,
  };
}

function occurrences(text: string, terms: Term[]): Occurrence[] {
  const folded = fold(text);
  const found: Occurrence[] = [];
  terms.forEach(({ forms }, term) => {
    const most = found.length + MOST_OCCURRENCES;
    for (const { word, weight } of forms) {
      let start = indexOfWord(folded, word, 0);
      while (start >= 0 && found.length < most) {
        found.push({ term, weight, start, end: start + word.length });
        start = indexOfWord(folded, word, start + word.length);
      }
    }
  });
  return found.sort((a, b) => a.start - b.start);
}

/** Slides a window over the body. A passage is read under its note's title, so `given` counts in each. */
function bestPassage(
  found: Occurrence[],
  terms: Term[],
  given: number[],
): { score: number; start?: number } {
  const counts = [...given];
  const worth = (term: number): number => terms[term].rarity * repeats(counts[term], 1);
  let score = terms.reduce((total, _, term) => total + worth(term), 0);
  const change = ({ term, weight }: Occurrence, sign: number): void => {
    score -= worth(term);
    counts[term] += sign * weight;
    score += worth(term);
  };
  let best: { score: number; start?: number } = { score };
  let first = 0;
  for (const occurrence of found) {
    change(occurrence, 1);
    while (occurrence.start - found[first].start > PASSAGE_LENGTH) change(found[first++], -1);
    if (score > best.score + 1e-9) best = { score, start: found[first].start };
  }
  return best;
}

/** Rewards, once for each, the pairs of terms that follow one another in the note as they do in the query. */
function neighbours(fields: Occurrence[][], terms: Term[]): number {
  const paired = new Set<number>();
  for (const found of fields) {
    for (let at = 1; at < found.length; at++) {
      const [before, after] = [found[at - 1], found[at]];
      if (after.term === before.term + 1 && after.start - before.end <= NEIGHBOUR_GAP) paired.add(after.term);
    }
  }
  return [...paired].reduce((total, term) => total + Math.min(terms[term - 1].rarity, terms[term].rarity), 0);
}
