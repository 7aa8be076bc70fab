import { fold, type NoteIndex, type NoteRow, type TextReader } from "../index/mod.ts";
import { notesWithPhrase } from "./_candidates.ts";
import { parseQuery, plainWords } from "./_query.ts";
import { type Correction, type Ranked, rankNotes, type SearchRequest } from "./_ranking.ts";
import { type Excerpt, excerpt } from "./_snippet.ts";

export { terms } from "../index/terms.ts";
export { OUT_OF_DATE_WEIGHT } from "./_ranking.ts";
export type { Correction, Ranked, SearchRequest };

export type Hit = Ranked & Excerpt;

export interface SearchResult {
  hits: Hit[];
  /** Words that no note holds, and what was searched for instead. */
  corrections: Correction[];
  /** True when no note holds the quoted words as they stand, so they were searched for one by one. */
  phrasesIgnored: boolean;
  /** Why search by meaning, though on, did not reach every note. */
  notice?: string;
}

/** The best notes for a typed query, each with its best passage. */
export function search(index: NoteIndex, request: SearchRequest): SearchResult {
  return index.readText((reader) => {
    const { ranked, corrections, phrasesIgnored } = rankNotes(reader, parseQuery(request.query, true), request);
    return { hits: ranked.map((hit) => withExcerpt(reader, hit)), corrections, phrasesIgnored };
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
    const n = reader.numberOf(row.path);
    const passageStart = n === undefined ? 0 : fold(reader.texts(n).body.slice(0, start)).length;
    return withExcerpt(reader, { row, score, coverage: 0, passageStart });
  });
}

function withExcerpt(reader: TextReader, hit: Ranked): Hit {
  const n = reader.numberOf(hit.row.path);
  if (n === undefined) return { ...hit, headingPath: [], snippet: "" };
  return { ...hit, ...excerpt(reader.texts(n).body, reader.headings(n), hit.passageStart) };
}
