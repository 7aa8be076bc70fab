import { validityOn } from "../../formats/notes/mod.ts";
import { fold, type NoteIndex, type NoteRow } from "../../store/index/mod.ts";
import { holding, OUT_OF_DATE_WEIGHT, type Ranked, type SearchRequest } from "../../store/search/mod.ts";
import type { Closeness } from "./space.ts";

const MEANING_WEIGHT = 0.4;
/** A note may answer in one passage, or by what it is about as a whole. */
const WHOLE_WEIGHT = 0.3;
/** A note that shares no word with the query must be this close. */
const RELATED = 0.2;
/** An identifier in more notes than this is a topic, not an address. */
const FEW_HOLDERS = 5;
const MOST_IDENTIFIERS = 8;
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
  return (query.match(WORD) ?? []).filter((word) => IDENTIFIER.test(word))
    .map((word) => word.replace(/^\W{1,4}|\W{1,4}$/g, ""));
}

/** A model sees little in `ERR_4412` or a quotation that an exact match does not see better. */
export function isLiteral(query: string): boolean {
  return (query.replace(/["“][^"“”]*["”]/g, " ").match(WORD) ?? []).every((word) =>
    !/[\p{L}\d]/u.test(word) || IDENTIFIER.test(word)
  );
}

const closenessOf = ({ best, whole }: Closeness): number =>
  Math.max(0, (1 - WHOLE_WEIGHT) * best + WHOLE_WEIGHT * whole);

/** The closest notes that pass the request's filters. */
export function nearest(
  index: NoteIndex,
  all: Closeness[],
  request: SearchRequest,
  floor: number = RELATED,
): NoteRow[] {
  const paths = all.filter(({ best }) => best >= floor).sort((a, b) => closenessOf(b) - closenessOf(a))
    .map(({ path }) => path);
  const rows: NoteRow[] = [];
  for (let batch = request.limit; rows.length < request.limit && paths.length > 0; batch *= 4) {
    const next = paths.splice(0, batch);
    const passing = index.notesAt(next, request);
    rows.push(...next.flatMap((path) => passing.get(path) ?? []));
  }
  return rows.slice(0, request.limit);
}

/** A note that holds a rare identifier of the query never ranks lower than keywords put it. */
function keepIdentifiers<Found extends Ranked>(
  index: NoteIndex,
  query: string,
  found: Found[],
  ranked: Blended<Found>[],
): void {
  const holdersOf = (word: string): NoteRow[] => [
    ...holding(index, word, FEW_HOLDERS + 1),
    ...found.map(({ row }) => row).filter(({ title }) => fold(title).includes(fold(word))),
  ];
  const holders = new Set(
    identifiersIn(query).slice(0, MOST_IDENTIFIERS).map((word) => new Set(holdersOf(word).map(({ path }) => path)))
      .filter(({ size }) => size <= FEW_HOLDERS).flatMap((paths) => [...paths]),
  );
  for (const [place, hit] of found.entries()) {
    const now = holders.has(hit.row.path) ? ranked.findIndex(({ byWords }) => byWords === hit) : place;
    if (now > place) ranked.splice(place, 0, { ...ranked.splice(now, 1)[0], score: ranked[place].score });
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
  all: Closeness[],
): Blended<Found>[] {
  const byPath = new Map(found.map((hit) => [hit.row.path, hit]));
  const rows = new Map([...found.map(({ row }) => row), ...others].map((row) => [row.path, row]));
  const close = new Map(all.filter(({ path }) => rows.has(path)).map((closeness) => [closeness.path, closeness]));
  const best = Math.max(0, ...close.values().map(closenessOf));
  const ranked = [...rows.values()].map((row) => {
    const [byWords, closeness] = [byPath.get(row.path), close.get(row.path)];
    const weight = validityOn(row, day) === "current" ? 1 : OUT_OF_DATE_WEIGHT;
    const meaning = closeness ? closenessOf(closeness) : best * (byWords?.coverage ?? 0);
    const score = (1 - MEANING_WEIGHT) * (byWords?.score ?? 0) + MEANING_WEIGHT * weight * meaning;
    return { row, score, byWords, start: closeness?.start ?? 0 };
  }).sort((a, b) => b.score - a.score);
  keepIdentifiers(index, query, found, ranked);
  return ranked.slice(0, limit);
}
