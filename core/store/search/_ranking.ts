import { validityOn } from "../../formats/notes/mod.ts";
import type { Day } from "../../formats/notes/types.ts";
import { fold, isPair, type NoteFilter, type NoteRow, type TextReader, words } from "../index/mod.ts";
import { bestCandidates } from "./_candidates.ts";
import { bareName, type Query, subjectOf } from "./_query.ts";
import { addTerm, readClosely, type Reading } from "./_scoring.ts";
import { correct } from "./_spelling.ts";
import { Lexicon, type Term } from "./_terms.ts";

/** How many more notes than were asked for get a close reading. */
const SPARE_CANDIDATES = 12;
const MOST_CORRECTIONS = 4;
const GUESS_WEIGHT = 0.8;
/** Added for a note whose name, title or alias is the whole query, what it asks about, or a date in it. */
const NAMED_BONUS = 0.25;
const SUBJECT_BONUS = 0.2;
const DATE_BONUS = 0.125;
export const OUT_OF_DATE_WEIGHT = 0.5;
const LONGEST_CHAIN = 50;

export interface SearchRequest extends NoteFilter {
  query: string;
  limit: number;
  /** The day on which validity is judged. */
  day: Day;
}

export interface Ranked extends Reading {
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

export function rankNotes(reader: TextReader, query: Query, request: SearchRequest): Ranking {
  const { terms, scores, corrections } = findTerms(reader, query);
  const wanted = request.limit + SPARE_CANDIDATES;
  let candidates = bestCandidates(
    reader,
    query.phrases.length ? scores.slice() : scores,
    request,
    query.phrases,
    wanted,
  );
  const phrasesIgnored = !candidates.length && query.phrases.length > 0 && !query.onlyPhrases;
  if (phrasesIgnored) candidates = bestCandidates(reader, scores, request, [], wanted);

  const passing = (paths: string[]): [number, NoteRow][] =>
    paths.length ? reader.rows(paths.flatMap((path) => reader.numberOf(path) ?? []), request, paths.length) : [];
  const read = ([n, row]: [number, NoteRow]): Ranked => ({
    row,
    ...readClosely(reader.texts(n), terms, reader.meanLength),
  });
  const found = new Map(candidates.map((candidate) => [candidate[1].path, read(candidate)]));
  const include = (path: string): Ranked | undefined => {
    if (!found.has(path)) passing([path]).forEach((candidate) => found.set(path, read(candidate)));
    return found.get(path);
  };

  const meant = corrections.reduce((text, { from, to }) => text.toLowerCase().replace(from, to), query.text);
  for (const [path, bonus] of nameBonuses(reader, meant, query, [...found.values()], request.limit)) {
    const named = include(path);
    if (named) named.score += bonus;
  }
  weighByValidity([...found.values()], request.day, reader, include);
  const ranked = [...found.values()].sort((a, b) => b.score - a.score || newestFirst(a.row, b.row));
  return { ranked: ranked.slice(0, request.limit), terms, corrections, phrasesIgnored };
}

function nameBonuses(
  reader: TextReader,
  text: string,
  query: Query,
  hits: Ranked[],
  most: number,
): Map<string, number> {
  const bonuses = new Map<string, number>();
  const name = bareName(text);
  const folded = fold(name);
  for (const { row } of hits) if (fold(row.title) === folded) bonuses.set(row.path, NAMED_BONUS);
  const offer = (names: string[], bonus: number): void => {
    const rows = [...new Set(names)].flatMap((wanted) => reader.named(wanted).slice(0, most));
    for (const { path } of rows) bonuses.getOrInsert(path, bonus);
  };
  offer([text, name], NAMED_BONUS);
  // A note named by a part of the query need not hold its phrases.
  if (query.phrases.length > 0) return bonuses;
  offer([subjectOf(name)].filter((subject) => subject !== name), SUBJECT_BONUS);
  offer(query.dates, DATE_BONUS);
  return bonuses;
}

function findTerms(
  reader: TextReader,
  query: Query,
): { terms: Term[]; scores: Float32Array; corrections: Correction[] } {
  const lexicon = new Lexicon(reader, query);
  const scores = new Float32Array(reader.lastNumber + 1);
  const terms: Term[] = [];
  for (const word of query.words) {
    // Two forms of one word make one term.
    if (terms.some((term) => term.forms.some((form) => form.word === word))) continue;
    const term = lexicon.term(word, !query.literal.has(word));
    addTerm(scores, term, reader.meanLength);
    terms.push(term);
  }
  const corrections: Correction[] = [];
  const asTyped = new Set([...query.literal, ...query.onlyPhrases ? query.phrases.flat() : []]);
  for (const unknown of terms.filter((term) => !term.notes && !asTyped.has(term.word)).slice(0, MOST_CORRECTIONS)) {
    const meant = correct(unknown.word, lexicon, scores);
    if (meant.length === 0) continue;
    for (const term of meant) {
      term.rarity *= GUESS_WEIGHT;
      addTerm(scores, term, reader.meanLength);
    }
    terms.splice(terms.indexOf(unknown), 1, ...meant);
    corrections.push({ from: unknown.word, to: meant.map(({ word }) => word).join(" ") });
  }
  for (const pair of new Set(query.dates.flatMap(words).filter(isPair)).difference(new Set(query.words))) {
    const term = lexicon.term(pair, false);
    if (!term.notes) continue;
    addTerm(scores, term, reader.meanLength);
    terms.push(term);
  }
  return { terms, scores, corrections };
}

/** Lowers what is not current, and puts the note that holds on the day above the others in its line of succession. */
function weighByValidity(
  hits: Ranked[],
  day: Day,
  reader: TextReader,
  include: (path: string) => Ranked | undefined,
): void {
  const isCurrent = (row: NoteRow): boolean => validityOn(row, day) === "current";
  for (const hit of hits.filter(({ row }) => row.supersededBy)) {
    let heir: NoteRow | undefined = hit.row;
    for (let step = 0; heir?.supersededBy && step < LONGEST_CHAIN && (step === 0 || !isCurrent(heir)); step++) {
      heir = reader.row(heir.supersededBy);
      if (isCurrent(hit.row)) break;
    }
    const known = heir && hits.find(({ row }) => row.path === heir.path);
    if (isCurrent(hit.row)) {
      if (known) known.score = Math.min(known.score, hit.score);
    } else if (heir && isCurrent(heir)) {
      const successor = include(heir.path);
      if (successor) successor.score = Math.max(successor.score, hit.score * (1 + OUT_OF_DATE_WEIGHT) / 2);
    }
  }
  for (const hit of hits) if (!isCurrent(hit.row)) hit.score *= OUT_OF_DATE_WEIGHT;
}

function newestFirst(a: NoteRow, b: NoteRow): number {
  const [dayA, dayB] = [a, b].map((row) => row.updated ?? row.created ?? "");
  return dayA === dayB ? (a.path < b.path ? -1 : 1) : dayA < dayB ? 1 : -1;
}
