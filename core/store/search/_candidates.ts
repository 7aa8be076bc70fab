// Picks the notes that are worth scoring in full, from the first pass's scores.
import { fold, holdsPhrase, type NoteFilter, type NoteRow, postingNote, type TextReader } from "../index/mod.ts";

/** A filter that so few notes pass is worked out first, rather than tried on each match. */
const MAX_PREFILTERED_NOTES = 3_000;
/** How much larger each batch is than the last, when a filter or a phrase refused too many. */
const BATCH_GROWTH = 4;

type Field = "body" | "names" | "details";
const ALL_FIELDS: Field[] = ["body", "names", "details"];

/** The best-scoring notes that pass the filter and hold every phrase. Uses up `scores`. */
export function bestCandidates(
  reader: TextReader,
  scores: Float32Array,
  filter: NoteFilter,
  phrases: string[][],
  wanted: number,
  fields: Field[] = ALL_FIELDS,
): [number, NoteRow][] {
  const isNarrow = filter.types?.length || filter.tags?.length || filter.folder;
  const allowed = isNarrow ? reader.passingIfFew(filter, MAX_PREFILTERED_NOTES) : undefined;
  if (allowed) keepOnly(scores, allowed);
  for (const word of new Set(phrases.flat())) keepOnly(scores, reader.postings(word).map(postingNote));

  const found: [number, NoteRow][] = [];
  for (let batchSize = wanted; found.length < wanted; batchSize *= BATCH_GROWTH) {
    const numbers = takeBest(scores, batchSize);
    const matching = phrases.length > 0 ? numbers.filter((n) => holdsPhrases(reader, n, phrases, fields)) : numbers;
    found.push(...reader.rows(matching, filter, wanted - found.length));
    if (numbers.length < batchSize) break;
  }
  return found;
}

export function holdsPhrases(
  reader: TextReader,
  n: number,
  phrases: string[][],
  fields: Field[] = ALL_FIELDS,
): boolean {
  const texts = reader.texts(n);
  const folded = fields.map((field) => fold(texts[field]));
  return phrases.every((phrase) => folded.some((text) => holdsPhrase(text, phrase)));
}

/** Up to `limit` notes that hold these words in this order. */
export function notesWithPhrase(reader: TextReader, phrase: string[], limit: number, fields?: Field[]): NoteRow[] {
  const everyNote = new Float32Array(reader.lastNumber + 1).fill(1);
  return bestCandidates(reader, everyNote, {}, [phrase], limit, fields).map(([, row]) => row);
}

/** Sets every other note's score to zero. */
function keepOnly(scores: Float32Array, numbers: number[]): void {
  const kept = numbers.map((n) => scores[n]);
  scores.fill(0);
  for (let at = 0; at < numbers.length; at++) scores[numbers[at]] = kept[at];
}

/** Takes out the `count` highest scores without sorting them all. Of equals, the note indexed last comes first. */
function takeBest(scores: Float32Array, count: number): number[] {
  let best: number[] = [];
  let threshold = 0;
  const topOf = (numbers: number[]): number[] => numbers.sort((a, b) => scores[b] - scores[a] || b - a).slice(0, count);
  for (let n = scores.length - 1; n > 0; n--) {
    if (scores[n] <= threshold) continue;
    best.push(n);
    if (best.length < count * 2) continue;
    best = topOf(best);
    threshold = scores[best[count - 1]];
  }
  best = topOf(best);
  for (const n of best) scores[n] = 0;
  return best;
}
