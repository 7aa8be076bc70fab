import { fold, holdsPhrase, type NoteFilter, type NoteRow, postingNote, type TextReader } from "../index/mod.ts";

/** A filter that so few notes pass is worked out first, rather than tried on each match. */
const FEW_NOTES = 3_000;

type Field = "body" | "names" | "details";

/** The best-scoring notes that pass the filter and hold every phrase. Uses up `scores`. */
export function bestCandidates(
  reader: TextReader,
  scores: Float32Array,
  filter: NoteFilter,
  phrases: string[][],
  wanted: number,
  fields: Field[] = ["body", "names", "details"],
): [number, NoteRow][] {
  const narrow = filter.types?.length || filter.tags?.length || filter.folder;
  const allowed = narrow ? reader.fewPassing(filter, FEW_NOTES) : undefined;
  if (allowed) keepOnly(scores, allowed);
  for (const word of new Set(phrases.flat())) keepOnly(scores, reader.postings(word).map(postingNote));
  const holdsPhrases = (n: number): boolean => {
    const texts = reader.texts(n);
    const folded = fields.map((field) => fold(texts[field]));
    return phrases.every((phrase) => folded.some((text) => holdsPhrase(text, phrase)));
  };

  const found: [number, NoteRow][] = [];
  for (let batch = wanted; found.length < wanted; batch *= 4) {
    const numbers = takeBest(scores, batch);
    found.push(...reader.rows(phrases.length ? numbers.filter(holdsPhrases) : numbers, filter, wanted - found.length));
    if (numbers.length < batch) break;
  }
  return found;
}

/** Up to `limit` notes that hold these words in this order. */
export function notesHolding(reader: TextReader, phrase: string[], limit: number, fields?: Field[]): NoteRow[] {
  const everyNote = new Float32Array(reader.lastNumber + 1).fill(1);
  return bestCandidates(reader, everyNote, {}, [phrase], limit, fields).map(([, row]) => row);
}

function keepOnly(scores: Float32Array, numbers: number[]): void {
  const kept = numbers.map((n) => scores[n]);
  scores.fill(0);
  numbers.forEach((n, at) => scores[n] = kept[at]);
}

/** Takes out the `count` highest scores without sorting them all. Of equals, the note indexed last comes first. */
function takeBest(scores: Float32Array, count: number): number[] {
  let best: number[] = [];
  let floor = 0;
  const trim = (): number[] => best.sort((a, b) => scores[b] - scores[a] || b - a).slice(0, count);
  for (let n = scores.length - 1; n > 0; n--) {
    if (scores[n] <= floor || best.push(n) < count * 2) continue;
    best = trim();
    floor = scores[best[count - 1]];
  }
  best = trim();
  for (const n of best) scores[n] = 0;
  return best;
}
