import { fold, type NoteIndex, type NoteRow, type TextReader } from "../index/mod.ts";
import { notesWithPhrase } from "./_candidates.ts";
import type { Correction } from "./_first_pass.ts";
import { filterOf, withDaysIn } from "./_operator_filter.ts";
import { type Expression, parseOperators, spelledOut, wantedParts } from "./_operators.ts";
import type { Period } from "./periods.ts";
import { parseQuery, parseWithOperators, periodIn, plainWords } from "./_query.ts";
import { rankNotes, type SearchRequest } from "./_ranking.ts";
import type { HitLink, Ranked } from "./_scored_notes.ts";
import { type Excerpt, excerpt, excerptAtFirst } from "./_snippet.ts";
import { uncomparedSentences, undatedNoteSentences } from "./uncompared_values.ts";
import { likelyName, lowTrustBehind, type UnknownName, unknownNames, unknownPathPart } from "./unknown_names.ts";

export { terms } from "../index/terms.ts";
export { OUT_OF_DATE_WEIGHT } from "./_ranking.ts";
export type { Correction, HitLink, Period, Ranked, SearchRequest };

/** When this many notes with a word are all of low trust, the word counts as theirs. */
const NOTES_CHECKED_FOR_TRUST = 5;

export type Hit = Ranked & Excerpt;

export interface SearchResult {
  hits: Hit[];
  /** Words that no note holds, and what was searched for instead. */
  corrections: Correction[];
  /** Words that no note holds but that may be meant as typed, and what else they might be. */
  suggestions: Correction[];
  /** True when no note holds the quoted words as they stand, so they were searched for one by one. */
  phrasesIgnored: boolean;
  /** The query without its operators. */
  words: string;
  /** Its operators, written out. */
  operators?: string;
  /** The time that it names with words such as "last week", and whether any note is of that time. */
  period?: Period & { text: string; hasNotes: boolean };
  /** Every folded spelling that counted as one of its words. */
  forms: string[];
  /** A sentence for each name in a filter or an operator that no note has. */
  unknownNames: string[];
  /** A sentence for each kind of value that could not be compared with the query's numbers or days. */
  uncompared: string[];
  /** The low-trust notes that a correction, a suggestion or an unknown name's sentence takes its words from. */
  quotedLowTrust: NoteRow[];
  /** Why search by meaning, though on, did not reach every note. */
  notice?: string;
}

/** The best notes for a typed query, each with its best passage. */
export function search(index: NoteIndex, request: SearchRequest): SearchResult {
  const expression = operatorsIn(index, request);
  const query = expression ? parseWithOperators(expression) : parseQuery(request.query, true);
  const period = request.literal ? undefined : periodIn(query, request.day);
  const found = index.readText((reader) => {
    const ranking = rankNotes(reader, { ...query, period }, request);
    const forms = ranking.terms.flatMap(({ forms }) => forms.map(({ word }) => word));
    return { ...ranking, forms, hits: ranking.ranked.map((hit) => withExcerpt(reader, hit, forms)) };
  });
  const { hits, corrections, suggestions, phrasesIgnored, forms, datedCount } = found;
  const filters = [request, ...(expression ? wantedParts(expression) : []).flatMap((part) => filterOf(part) ?? [])];
  const { unknown, uncompared } = index.readLists((reader) => ({
    unknown: filters.flatMap((filter) => unknownNames(reader, filter)),
    uncompared: [
      ...new Set(filters.flatMap((filter) => uncomparedSentences(reader, { ...request, ...filter }))),
      ...period?.text ? undatedNoteSentences(reader, request) : [],
    ],
  }));
  // This reads every path again, so it is done only to explain an empty answer.
  if (expression && hits.length === 0) unknown.push(...unknownPathPartsIn(index, expression));
  return {
    hits,
    corrections,
    suggestions,
    phrasesIgnored,
    words: query.text,
    operators: query.operators && spelledOut(query.operators),
    period: period?.text
      ? { text: period.text, from: period.from, to: period.to, hasNotes: datedCount > 0 }
      : undefined,
    forms,
    unknownNames: unknown.map(({ sentence }) => sentence),
    uncompared,
    quotedLowTrust: [
      ...lowTrustBehind(index, unknown),
      ...[...corrections, ...suggestions].flatMap(({ to }) => lowTrustWithWords(index, to)),
    ],
  };
}

/** One note that holds the words, if only low-trust notes do. */
function lowTrustWithWords(index: NoteIndex, words: string): NoteRow[] {
  const holders = index.readText((reader) => notesWithPhrase(reader, words.split(" "), NOTES_CHECKED_FOR_TRUST));
  return holders.every(({ trust }) => trust === "low") ? holders.slice(0, 1) : [];
}

/** A query without its operators. */
export function wordsOf(index: NoteIndex, request: SearchRequest): string {
  const expression = operatorsIn(index, request);
  return expression ? parseWithOperators(expression).text : request.query;
}

function operatorsIn(index: NoteIndex, { query, literal, day }: SearchRequest): Expression | undefined {
  const mayBeProperty = (key: string): boolean =>
    index.readLists((reader) => reader.hasKey(key) || likelyName(key, reader.keys()) !== undefined);
  const expression = literal ? undefined : parseOperators(query, mayBeProperty);
  return expression && withDaysIn(expression, day);
}

function unknownPathPartsIn(index: NoteIndex, expression: Expression): UnknownName[] {
  return wantedParts(expression).flatMap((part) => {
    if (part.kind !== "field" || (part.field !== "path" && part.field !== "file")) return [];
    return unknownPathPart(index, part.value, part.field === "file") ?? [];
  });
}

/**
 * The best notes for any text, even a whole note: quotation marks ask for nothing here. Scores share one scale across
 * queries and come with `coverage`, so another score can be blended in.
 */
export function rank(index: NoteIndex, request: SearchRequest): Ranked[] {
  return index.readText((reader) => rankNotes(reader, parseQuery(request.query, false), request).ranked);
}

/** Up to `limit` notes whose bodies hold these words in this order. */
export function findPhrase(index: NoteIndex, text: string, limit: number): NoteRow[] {
  const phrase = plainWords(text);
  return phrase.length === 0 ? [] : index.readText((reader) => notesWithPhrase(reader, phrase, limit, ["body"]));
}

/** Makes a hit of a note that was found by other means, quoting its body from `start`. */
export function hitFor(index: NoteIndex, row: NoteRow, score: number, start: number): Hit {
  return index.readText((reader) => {
    const passageStart = fold(reader.bodyAt(row.path)?.body.slice(0, start) ?? "").length;
    return withExcerpt(reader, { row, score, coverage: 0, passageStart });
  });
}

function withExcerpt(reader: TextReader, hit: Ranked, forms: string[] = []): Hit {
  const { body, headings } = reader.bodyAt(hit.row.path) ?? { body: "", headings: [] };
  if (!/\S/.test(body)) return { ...hit, ...excerptAtFirst(reader.propertiesTextAt(hit.row.path), forms) };
  const linkStart = hit.link?.direction === "in" && hit.link.text ? body.indexOf(hit.link.text) : -1;
  const start = linkStart < 0 ? hit.passageStart : fold(body.slice(0, linkStart)).length;
  return { ...hit, ...excerpt(body, headings, start) };
}
