// `7/10` has no place among numbers, and `01/02/2024` none among days. A reply that passed such a value over says so.
import { plural } from "../../base/style.ts";
import { foldName, parseDay } from "../../formats/notes/mod.ts";
import { isComparable, type ListReader, type NoteFilter } from "../index/mod.ts";
import { clipField } from "./clipped_summary.ts";

/** The properties that give a note its time. */
const NOTE_DATE_KEYS = ["date", "created", "updated"];

/** The properties that a filter compares with a number or a day. */
export function comparedKeysOf({ where = [], since }: NoteFilter): string[] {
  const compared = where.filter(([, value, comparison]) => {
    if (value === null || comparison === "contains") return false;
    return comparison && comparison !== "not" ? isComparable(value) : parseDay(value);
  });
  return [...compared.map(([key]) => key), ...since ? NOTE_DATE_KEYS : []];
}

/** A sentence for each kind of value under these properties that could not be compared. */
export function uncomparedSentences(reader: ListReader, keys: string[]): string[] {
  return [...new Set(keys.map(foldName))].flatMap((key) => {
    const name = `"${clipField(key)}"`;
    const strays = reader.countStrayTexts(key);
    const straySentence = `In ${
      plural(strays, "note")
    }, ${name} is neither a number nor a date, so it was not compared.`;
    return [...ambiguousDaySentence(reader.countAmbiguousDays(key), name), ...strays > 0 ? [straySentence] : []];
  });
}

/** The same for a search that names a time. */
export function undatedNoteSentences(reader: ListReader): string[] {
  return [
    ...ambiguousDaySentence(reader.countAmbiguousNames(), "the date in the name"),
    ...NOTE_DATE_KEYS.flatMap((key) => ambiguousDaySentence(reader.countAmbiguousDays(key), `"${key}"`)),
  ];
}

/** None when no note has such a date. */
function ambiguousDaySentence(count: number, place: string): string[] {
  if (count === 0) return [];
  return [
    `In ${plural(count, "note")}, ${place} could be day or month first, so it was not read. Write it as YYYY-MM-DD.`,
  ];
}
