// Ranks notes in two passes: BM25 over the postings picks candidates, and the text of each is then scored in full.
import { validityOn } from "../../formats/notes/mod.ts";
import type { Day } from "../../formats/notes/types.ts";
import { comparePaths, fold, isPair, type NoteFilter, type NoteRow, type TextReader, words } from "../index/mod.ts";
import { bestCandidates } from "./_candidates.ts";
import { bareName, type Query, subjectOf } from "./_query.ts";
import { addTermScores, scoreText, type TextScore } from "./_scoring.ts";
import { correctSpelling } from "./_spelling.ts";
import { Lexicon, type Term } from "./_terms.ts";

/** How many more notes than were asked for get the second pass. */
const EXTRA_CANDIDATES = 12;
const MAX_CORRECTIONS = 4;
const CORRECTION_WEIGHT = 0.8;
/** Added for a note whose name, title or alias is the whole query, what it asks about, or a date in it. */
const NAMED_BONUS = 0.25;
const SUBJECT_BONUS = 0.2;
const DATE_BONUS = 0.125;
export const OUT_OF_DATE_WEIGHT = 0.5;
/** A current note gets at least this share of the score of one that it replaced, which puts it above that one. */
const SUCCESSOR_WEIGHT = (1 + OUT_OF_DATE_WEIGHT) / 2;
const MAX_SUPERSESSION_CHAIN = 50;

export interface SearchRequest extends NoteFilter {
  query: string;
  limit: number;
  /** The day on which validity is judged. */
  day: Day;
}

export interface Ranked extends TextScore {
  row: NoteRow;
}

export interface Correction {
  from: string;
  to: string;
}

export interface Ranking {
  ranked: Ranked[];
  terms: Term[];
  corrections: Correction[];
  /** True when no note holds the quoted words as they stand, so they were searched for one by one. */
  phrasesIgnored: boolean;
}

/** The notes that have had the second pass, by path. */
class ScoredNotes {
  readonly #byPath = new Map<string, Ranked>();

  constructor(
    private readonly reader: TextReader,
    private readonly terms: Term[],
    private readonly filter: NoteFilter,
  ) {}

  add(n: number, row: NoteRow): void {
    this.#byPath.set(row.path, { row, ...scoreText(this.reader.texts(n), this.terms, this.reader.meanLength) });
  }

  /** Adds a note that the first pass left out. Undefined when it does not pass the filter. */
  include(path: string): Ranked | undefined {
    const n = this.#byPath.has(path) ? undefined : this.reader.numberOf(path);
    if (n !== undefined) {
      for (const [, row] of this.reader.rows([n], this.filter, 1)) this.add(n, row);
    }
    return this.#byPath.get(path);
  }

  all(): Ranked[] {
    return [...this.#byPath.values()];
  }
}

export function rankNotes(reader: TextReader, query: Query, request: SearchRequest): Ranking {
  const { terms, scores, corrections } = firstPass(reader, query);
  const { candidates, phrasesIgnored } = pickCandidates(reader, scores, query, request);
  const scored = new ScoredNotes(reader, terms, request);
  for (const [n, row] of candidates) scored.add(n, row);

  const correctedText = corrections.reduce((text, { from, to }) => text.toLowerCase().replace(from, to), query.text);
  for (const [path, bonus] of nameBonuses(reader, correctedText, query, scored.all(), request.limit)) {
    const named = scored.include(path);
    if (named) named.score += bonus;
  }
  weighByValidity(reader, scored, request.day);
  const ranked = scored.all().sort((a, b) => b.score - a.score || newestFirst(a.row, b.row));
  return { ranked: ranked.slice(0, request.limit), terms, corrections, phrasesIgnored };
}

function pickCandidates(
  reader: TextReader,
  scores: Float32Array,
  query: Query,
  request: SearchRequest,
): { candidates: [number, NoteRow][]; phrasesIgnored: boolean } {
  const wanted = request.limit + EXTRA_CANDIDATES;
  const hasPhrases = query.phrases.length > 0;
  if (hasPhrases) {
    // On a copy, since the scores may be needed again.
    const candidates = bestCandidates(reader, scores.slice(), request, query.phrases, wanted);
    if (candidates.length > 0 || query.onlyPhrases) return { candidates, phrasesIgnored: false };
  }
  return { candidates: bestCandidates(reader, scores, request, [], wanted), phrasesIgnored: hasPhrases };
}

function nameBonuses(
  reader: TextReader,
  text: string,
  query: Query,
  hits: Ranked[],
  maxPerName: number,
): Map<string, number> {
  const bonuses = new Map<string, number>();
  const name = bareName(text);
  const folded = fold(name);
  for (const { row } of hits) {
    if (fold(row.title) === folded) bonuses.set(row.path, NAMED_BONUS);
  }
  // A note keeps the first bonus that it gets.
  const award = (names: string[], bonus: number): void => {
    const rows = [...new Set(names)].flatMap((wanted) => reader.named(wanted).slice(0, maxPerName));
    for (const { path } of rows) bonuses.getOrInsert(path, bonus);
  };
  award([text, name], NAMED_BONUS);
  // A note named by a part of the query need not hold its phrases.
  if (query.phrases.length > 0) return bonuses;
  const subject = subjectOf(name);
  if (subject !== name) award([subject], SUBJECT_BONUS);
  award(query.dates, DATE_BONUS);
  return bonuses;
}

interface FirstPass {
  terms: Term[];
  /** Each note's BM25 score, by its number. */
  scores: Float32Array;
  corrections: Correction[];
}

function firstPass(reader: TextReader, query: Query): FirstPass {
  const lexicon = new Lexicon(reader, query);
  const scores = new Float32Array(reader.lastNumber + 1);
  const terms: Term[] = [];
  for (const word of query.words) {
    // Two forms of one word make one term.
    if (terms.some((term) => term.forms.some((form) => form.word === word))) continue;
    const term = lexicon.term(word, !query.literal.has(word));
    addTermScores(scores, term, reader.meanLength);
    terms.push(term);
  }
  const corrections = correctUnknownTerms(terms, scores, lexicon, query);
  const dateParts = new Set(query.dates.flatMap(words).filter(isPair));
  for (const pair of dateParts.difference(new Set(query.words))) {
    const term = lexicon.term(pair, false);
    if (term.noteCount === 0) continue;
    addTermScores(scores, term, reader.meanLength);
    terms.push(term);
  }
  return { terms, scores, corrections };
}

/** Replaces in `terms` the words that no note holds with what they likely meant, and adds those to `scores`. */
function correctUnknownTerms(terms: Term[], scores: Float32Array, lexicon: Lexicon, query: Query): Correction[] {
  const quoted = query.onlyPhrases ? query.phrases.flat() : [];
  const keptAsTyped = new Set([...query.literal, ...quoted]);
  const unknownTerms = terms.filter((term) => term.noteCount === 0 && !keptAsTyped.has(term.word));
  const corrections: Correction[] = [];
  for (const unknown of unknownTerms.slice(0, MAX_CORRECTIONS)) {
    const replacements = correctSpelling(unknown.word, lexicon, scores);
    if (replacements.length === 0) continue;
    for (const term of replacements) {
      term.idf *= CORRECTION_WEIGHT;
      addTermScores(scores, term, lexicon.reader.meanLength);
    }
    terms.splice(terms.indexOf(unknown), 1, ...replacements);
    corrections.push({ from: unknown.word, to: replacements.map(({ word }) => word).join(" ") });
  }
  return corrections;
}

function isCurrent(row: NoteRow, day: Day): boolean {
  return validityOn(row, day) === "current";
}

/** Lowers what is not current, and puts the note that holds on the day above the others in its line of succession. */
function weighByValidity(reader: TextReader, scored: ScoredNotes, day: Day): void {
  const hits = scored.all();
  for (const hit of hits) {
    const { supersededBy } = hit.row;
    if (!supersededBy) continue;
    if (isCurrent(hit.row, day)) {
      // Its successor has yet to take over.
      const successor = hits.find(({ row }) => row.path === supersededBy);
      if (successor) successor.score = Math.min(successor.score, hit.score);
    } else {
      const current = currentSuccessorOf(reader, hit.row, day);
      const successor = current && scored.include(current.path);
      if (successor) successor.score = Math.max(successor.score, hit.score * SUCCESSOR_WEIGHT);
    }
  }
  for (const hit of hits) {
    if (!isCurrent(hit.row, day)) hit.score *= OUT_OF_DATE_WEIGHT;
  }
}

/** The first in a note's line of succession that holds on the day. */
function currentSuccessorOf(reader: TextReader, note: NoteRow, day: Day): NoteRow | undefined {
  let row: NoteRow | undefined = note;
  for (let step = 0; step < MAX_SUPERSESSION_CHAIN && row?.supersededBy; step++) {
    row = reader.row(row.supersededBy);
    if (row && isCurrent(row, day)) return row;
  }
  return undefined;
}

function newestFirst(a: NoteRow, b: NoteRow): number {
  const dayOfA = a.updated ?? a.created ?? "";
  const dayOfB = b.updated ?? b.created ?? "";
  if (dayOfA === dayOfB) return comparePaths(a.path, b.path);
  return dayOfA < dayOfB ? 1 : -1;
}
