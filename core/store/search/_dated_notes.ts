// When a question names a time, the notes of that time count as if they held one more of its words.
import { addDays, type Day, daysBetween } from "../../base/dates.ts";
import type { DateKind, TextReader } from "../index/mod.ts";
import type { NamedPeriod } from "./periods.ts";
import type { Scored } from "./_scored_notes.ts";
import { inverseFrequency } from "./_terms.ts";

/** A file's time says least, since a clone or a copy sets it. */
const KIND_WEIGHTS: Record<DateKind, number> = { own: 1, updated: 0.8, file: 0.5 };
/** What a day just outside the period counts for. It falls to nothing over the slack. */
const NEAR_WEIGHT = 0.7;
/** About what a note scores that is all about a word. */
const PERIOD_SCORE = 0.8;

export interface DatedNotes {
  /** How well each note's date fits, from 0 to 1, by its number. */
  fits: Map<number, number>;
  idf: number;
}

export function notesDated(reader: TextReader, period: NamedPeriod): DatedNotes {
  const [before, after] = period.slack;
  const fits = new Map<number, number>();
  const nearness = new Map<Day, number>();
  for (const [n, day, kind] of reader.dated(addDays(period.from, -before), addDays(period.to, after))) {
    const fit = KIND_WEIGHTS[kind] * nearness.getOrInsertComputed(day, () => nearnessOf(day, period));
    fits.set(n, Math.max(fit, fits.get(n) ?? 0));
  }
  const count = fits.values().reduce((total, fit) => total + fit, 0);
  return { fits, idf: inverseFrequency(Math.max(1, count), reader.noteCount) };
}

function nearnessOf(day: Day, { from, to, slack: [before, after] }: NamedPeriod): number {
  if (day < from) return NEAR_WEIGHT * (1 - (daysBetween(day, from) - 1) / before);
  if (day > to) return NEAR_WEIGHT * (1 - (daysBetween(to, day) - 1) / after);
  return 1;
}

/** `wordsWeight` is the weight of the query's words, which the time now shares the score with. */
export function weighByPeriod(hits: Scored[], { fits, idf }: DatedNotes, wordsWeight: number): void {
  const share = idf / (idf + wordsWeight);
  for (const hit of hits) {
    // A note of that time on another matter must not pass one on this matter from another time.
    const onMatter = (1 + hit.coverage) / 2;
    hit.score = (1 - share) * hit.score + share * PERIOD_SCORE * (fits.get(hit.n) ?? 0) * onMatter;
  }
}
