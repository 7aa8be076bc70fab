// `01/02/2024` could be two days, so it has no place among dates. A reply that passed one over says so.
import { plural } from "../../base/style.ts";
import { foldName, parseDay } from "../../formats/notes/mod.ts";
import type { ListReader, NoteFilter } from "../index/mod.ts";
import { clipField } from "./clipped_summary.ts";

/** The properties that give a note its time. */
export const NOTE_DATE_KEYS = ["date", "created", "updated"];

/** The properties that a filter compares with a day. */
export function dateKeysOf({ where = [], since }: NoteFilter): string[] {
  const compared = where.filter(([, value, comparison]) => comparison !== "contains" && parseDay(value));
  return [...compared.map(([key]) => key), ...since ? NOTE_DATE_KEYS : []];
}

/** A sentence for each of the properties under which some note has such a date. */
export function ambiguousDaySentences(reader: ListReader, keys: string[]): string[] {
  return [...new Set(keys.map(foldName))].flatMap((key) => {
    const count = reader.countAmbiguousDays(key);
    if (count === 0) return [];
    return `In ${plural(count, "note")}, "${
      clipField(key)
    }" could be day or month first, so it was not read as a date. ` +
      "Write it as YYYY-MM-DD; `cabecao lint` names each.";
  });
}
