// Ranks notes in two passes: BM25 over the postings picks candidates, and the text of each is then scored in full.
import { validityOn } from "../../formats/notes/mod.ts";
import type { Day } from "../../formats/notes/types.ts";
import { comparePaths, dateOf, fold, type NoteFilter, type NoteRow, type TextReader, words } from "../index/mod.ts";
import { bestCandidates } from "./_candidates.ts";
import { type DatedNotes, notesDated, weighByPeriod } from "./_dated_notes.ts";
import { type FirstPass, firstPass } from "./_first_pass.ts";
import { raiseLinkedNotes } from "./_linked_notes.ts";
import { weightOf } from "./_named_notes.ts";
import { keepPassing, notesPassing } from "./_operator_filter.ts";
import type { NamedPeriod } from "./periods.ts";
import { bareName, type Query, subjectOf } from "./_query.ts";
import { type Ranked, type Scored, ScoredNotes } from "./_scored_notes.ts";
import { Lexicon } from "./_terms.ts";

/** How many more notes than were asked for get the second pass. */
const EXTRA_CANDIDATES = 12;
/** What the words "last week" still count for as text, beside the week itself. */
const PERIOD_WORDS_WEIGHT = 0.2;
/** How much of its score parts the newest candidate from the oldest. */
const NEWNESS_WEIGHT = 0.02;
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
  /** No operators are read, and no "yesterday". */
  literal?: boolean;
}

export interface Ranking extends Omit<FirstPass, "scores"> {
  ranked: Ranked[];
  /** True when no note holds the quoted words as they stand, so they were searched for one by one. */
  phrasesIgnored: boolean;
  /** How many notes are of the time that the query names. */
  datedCount: number;
}

export function rankNotes(reader: TextReader, query: Query, request: SearchRequest): Ranking {
  const lexicon = new Lexicon(reader, query);
  const dated = query.period && notesDated(reader, query.period);
  const { scores, ...reading } = firstPass(lexicon, query, periodWordWeights(query.period, dated));
  const { terms, corrections } = reading;
  for (const [n, fit] of dated?.fits ?? []) scores[n] += dated!.idf * fit;
  const allowed = query.operators && notesPassing(query.operators, lexicon);
  if (allowed) keepPassing(scores, allowed, query, reader);

  const { candidates, phrasesIgnored } = pickCandidates(reader, scores, query, request);
  const scored = new ScoredNotes(reader, terms, request, allowed);
  for (const [n, row] of candidates) scored.add(n, row);
  const text = corrections.reduce((text, { from, to }) => text.toLowerCase().replace(from, to), query.text);
  // A linked note need not hold a phrase that was asked for.
  const followsLinks = query.isTyped && (query.phrases.length === 0 || phrasesIgnored);
  if (followsLinks) raiseLinkedNotes(reader, scored, { text, terms, scores, day: request.day });
  if (dated?.fits.size) weighByPeriod(scored.all(), dated, weightOf(terms));

  for (const [path, bonus] of nameBonuses(reader, text, query, scored.all(), request.limit)) {
    const named = scored.include(path);
    if (named) named.score += bonus;
  }
  favourNewer(scored.all());
  weighByValidity(reader, scored, request.day);
  const ranked = scored.all().sort((a, b) => b.score - a.score || newestFirst(a.row, b.row));
  const best = ranked.slice(0, request.limit).map(({ n: _number, ...hit }) => hit);
  return { ...reading, ranked: best, phrasesIgnored, datedCount: dated?.fits.size ?? 0 };
}

/** The most that each word of "last week" may weigh. Where no note is of that time, they are words like any other. */
function periodWordWeights(period: NamedPeriod | undefined, dated: DatedNotes | undefined): Map<string, number> {
  if (!period || !dated?.fits.size) return new Map();
  const periodWords = words(period.text);
  return new Map(periodWords.map((word) => [word, PERIOD_WORDS_WEIGHT * dated.idf / periodWords.length]));
}

/** Answers that differ by a word or two in length are equal, so the newer gets a little. A file's time says too little. */
function favourNewer(hits: Scored[]): void {
  const dated = hits.filter(({ row }) => row.updated ?? row.day);
  const days = [...new Set(dated.map(({ row }) => dateOf(row)))].sort();
  if (days.length < 2) return;
  for (const hit of dated) {
    const newness = days.indexOf(dateOf(hit.row)) / (days.length - 1);
    hit.score *= 1 + NEWNESS_WEIGHT * (newness - 0.5);
  }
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
  const dayOfA = dateOf(a);
  const dayOfB = dateOf(b);
  if (dayOfA === dayOfB) return comparePaths(a.path, b.path);
  return dayOfA < dayOfB ? 1 : -1;
}
