// Combines the ranking by keywords with the ranking by meaning.
import { validityOn } from "../../formats/notes/mod.ts";
import { fold, type NoteIndex, type NoteRow } from "../../store/index/mod.ts";
import { findPhrase, OUT_OF_DATE_WEIGHT, type Ranked, type SearchRequest } from "../../store/search/mod.ts";
import type { Similarity } from "./space.ts";

const MEANING_WEIGHT = 0.4;
/** A note may answer in one passage, or by what it is about as a whole. */
const WHOLE_WEIGHT = 0.3;
/** A note that shares no word with the query must be this close. */
const MIN_SIMILARITY = 0.2;
/** An identifier in more notes than this is a topic, not an address. */
const MAX_NOTES_PER_IDENTIFIER = 5;
const MAX_IDENTIFIERS = 8;
/** How much larger each batch is than the last, when the filters refused too many. */
const BATCH_GROWTH = 4;

/** What shows a word to be an identifier: `src/main`, `utf-8`, `3d`, `k8s`, `getUser` or a long number. */
const IDENTIFIER = /[\p{L}\d](?:[_./:@#]+|-(?=\d))[\p{L}\d]|\d-?[a-z]|[a-zA-Z]\d|\d[A-Z]|[a-z][A-Z]|\d{5}/u;

export interface Blended<Found> {
  row: NoteRow;
  score: number;
  /** Absent when only meaning found the note. */
  byWords?: Found;
  /** Where its closest passage starts in the body. */
  start: number;
}

/** Latin letters are parted from others too, since not every script puts spaces around them. */
const WORD = /[!-~\p{sc=Latin}]+|[^\s!-~\p{sc=Latin}]+/gu;

function identifiersIn(query: string): string[] {
  const words = query.match(WORD) ?? [];
  const withoutPunctuation = (word: string): string => word.replace(/^\W{1,4}|\W{1,4}$/g, "");
  return words.filter((word) => IDENTIFIER.test(word)).map(withoutPunctuation);
}

/** A model sees little in `ERR_4412` or a quotation that an exact match does not see better. */
export function isLiteral(query: string): boolean {
  const unquoted = query.replace(/["“][^"“”]*["”]/g, " ");
  const words = (unquoted.match(WORD) ?? []).filter((word) => /[\p{L}\d]/u.test(word));
  return words.every((word) => IDENTIFIER.test(word));
}

function combinedSimilarity({ best, whole }: Similarity): number {
  return Math.max(0, (1 - WHOLE_WEIGHT) * best + WHOLE_WEIGHT * whole);
}

/** The closest notes that pass the request's filters. */
export function nearest(
  index: NoteIndex,
  similarities: Similarity[],
  request: SearchRequest,
  minSimilarity: number = MIN_SIMILARITY,
): NoteRow[] {
  const paths = similarities
    .filter(({ best }) => best >= minSimilarity)
    .sort((a, b) => combinedSimilarity(b) - combinedSimilarity(a))
    .map(({ path }) => path);
  const rows: NoteRow[] = [];
  for (let batchSize = request.limit; rows.length < request.limit && paths.length > 0; batchSize *= BATCH_GROWTH) {
    const batch = paths.splice(0, batchSize);
    const passing = index.notesAt(batch, request);
    rows.push(...batch.flatMap((path) => passing.get(path) ?? []));
  }
  return rows.slice(0, request.limit);
}

/** The paths of the notes that hold one of the query's rare identifiers, in the body or, among `found`, in the title. */
function notesWithRareIdentifiers(index: NoteIndex, query: string, found: Ranked[]): Set<string> {
  const paths = new Set<string>();
  for (const identifier of identifiersIn(query).slice(0, MAX_IDENTIFIERS)) {
    const inBody = findPhrase(index, identifier, MAX_NOTES_PER_IDENTIFIER + 1);
    const inTitle = found.map(({ row }) => row).filter(({ title }) => fold(title).includes(fold(identifier)));
    const holders = new Set([...inBody, ...inTitle].map(({ path }) => path));
    if (holders.size > MAX_NOTES_PER_IDENTIFIER) continue;
    for (const path of holders) paths.add(path);
  }
  return paths;
}

/** A note that holds a rare identifier of the query never ranks lower than keywords put it. */
function promoteIdentifierMatches<Found extends Ranked>(
  index: NoteIndex,
  query: string,
  found: Found[],
  ranked: Blended<Found>[],
): void {
  const holders = notesWithRareIdentifiers(index, query, found);
  for (const [keywordPlace, hit] of found.entries()) {
    if (!holders.has(hit.row.path)) continue;
    const blendedPlace = ranked.findIndex(({ byWords }) => byWords === hit);
    if (blendedPlace <= keywordPlace) continue;
    const [promoted] = ranked.splice(blendedPlace, 1);
    // It takes the score of its new place, so that scores still fall down the list.
    ranked.splice(keywordPlace, 0, { ...promoted, score: ranked[keywordPlace].score });
  }
}

/**
 * Ranks what keywords `found`, and `others`, by a weighted sum. A note with no vector yet counts as close by the
 * share of the query's words that it holds, so that it is not buried while it waits.
 */
export function blend<Found extends Ranked>(
  index: NoteIndex,
  { query, day, limit }: SearchRequest,
  found: Found[],
  others: NoteRow[],
  similarities: Similarity[],
): Blended<Found>[] {
  const foundByPath = new Map(found.map((hit) => [hit.row.path, hit]));
  const rows = new Map([...found.map(({ row }) => row), ...others].map((row) => [row.path, row]));
  const relevant = similarities.filter(({ path }) => rows.has(path));
  const similarityByPath = new Map(relevant.map((similarity) => [similarity.path, similarity]));
  const highest = Math.max(0, ...relevant.map(combinedSimilarity));
  const ranked = [...rows.values()].map((row) => {
    const byWords = foundByPath.get(row.path);
    const similarity = similarityByPath.get(row.path);
    const weight = validityOn(row, day) === "current" ? 1 : OUT_OF_DATE_WEIGHT;
    const meaning = similarity ? combinedSimilarity(similarity) : highest * (byWords?.coverage ?? 0);
    const score = (1 - MEANING_WEIGHT) * (byWords?.score ?? 0) + MEANING_WEIGHT * weight * meaning;
    return { row, score, byWords, start: similarity?.start ?? 0 };
  });
  ranked.sort((a, b) => b.score - a.score);
  promoteIdentifierMatches(index, query, found, ranked);
  return ranked.slice(0, limit);
}
