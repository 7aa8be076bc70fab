// `7/10` has no place among numbers, and `01/02/2024` none among days. A reply that passed such a value over says so.
import { plural } from "../../base/style.ts";
import { foldName, parseDay } from "../../formats/notes/mod.ts";
import { isComparable, type ListReader, type NoteFilter } from "../index/mod.ts";
import { clipField } from "./clipped_summary.ts";

/** The properties that give a note its time. */
const NOTE_DATE_KEYS = ["date", "created", "updated"];

/** The properties that a filter compares with a number or a day. */
function comparedKeysOf({ where = [], since }: NoteFilter): string[] {
  const compared = where.filter(([, value, comparison]) => {
    if (value === null || comparison === "contains") return false;
    return comparison && comparison !== "not" ? isComparable(value) : parseDay(value);
  });
  return [...new Set([...compared.map(([key]) => foldName(key)), ...since ? NOTE_DATE_KEYS : []])];
}

/** A sentence for each kind of value that the filter could not compare. */
export function uncomparedSentences(reader: ListReader, filter: NoteFilter): string[] {
  return comparedKeysOf(filter).flatMap((key) => {
    const ambiguous = ambiguousDaysUnder(reader, filter, key);
    const texts = reader.countUncomparable(filter, key, "text");
    if (texts === 0) return ambiguous;
    const notes = plural(texts, "note");
    return [...ambiguous, `In ${notes}, "${clipField(key)}" is neither a number nor a date, so it was not compared.`];
  });
}

/** The same for a search that names a time. */
export function undatedNoteSentences(reader: ListReader, filter: NoteFilter): string[] {
  return [
    ...ambiguousDaySentence(reader.countAmbiguousNames(), "the date in the name"),
    ...NOTE_DATE_KEYS.flatMap((key) => ambiguousDaysUnder(reader, filter, key)),
  ];
}

export function ambiguousDaysUnder(reader: ListReader, filter: NoteFilter, key: string): string[] {
  return ambiguousDaySentence(reader.countUncomparable(filter, key, "ambiguous day"), `"${clipField(foldName(key))}"`);
}

/** None when no note has such a date. */
function ambiguousDaySentence(count: number, place: string): string[] {
  if (count === 0) return [];
  return [
    `In ${plural(count, "note")}, ${place} could be day or month first, so it was not read. Write it as YYYY-MM-DD.`,
  ];
}
