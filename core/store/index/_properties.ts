// The values of properties as rows, and conditions on them as SQL.
import { foldName, parseDay } from "../../formats/notes/mod.ts";
import type { Note } from "../../formats/notes/types.ts";
import { comparable, leafValues } from "./_extract.ts";
import type { PropertyCondition } from "./types.ts";

export interface Condition {
  sql: string;
  values: (string | number)[];
}

const NUMBER = /^[-+]?(?:\d+\.?\d*|\.\d+)$/;
/** Under these keys, a number may be a time since 1970. */
const DATE_KEYS = new Set(["created", "updated", "modified", "date"]);
const SIGNS = { gt: ">", gte: ">=", lt: "<", lte: "<=" };
const IS_DAY = "value GLOB '[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]'";

/** What a value is ordered by: a number, a day however it was spelled, or else the text. SQLite puts numbers first. */
function orderedValue(key: string, text: string): string | number {
  if (!NUMBER.test(text)) return parseDay(text) ?? text;
  return (DATE_KEYS.has(key) ? parseDay(text) : undefined) ?? Number(text);
}

/** The rows of `properties`, with no repeat. */
export function propertyRows(note: Note, n: number, storable: (text: string) => string): (string | number)[][] {
  const textsByKey = new Map<string, Set<string>>();
  for (const [name, value] of Object.entries(note.frontmatter)) {
    const texts = textsByKey.getOrInsert(storable(foldName(name)), new Set());
    for (const leaf of leafValues(value)) texts.add(storable(comparable(leaf)));
  }
  return [...textsByKey].flatMap(([key, texts]) => [...texts].map((text) => [n, key, text, orderedValue(key, text)]));
}

/** Which rows of `properties` a condition is about, and whether a note must have one or must have none. */
export function propertyTest([name, wanted, operator]: PropertyCondition): Condition & { isNegated: boolean } {
  const key = foldName(name);
  if (wanted === null) return { sql: "key = ?", values: [key], isNegated: operator !== "not" };
  const { sql, values } = valueTest(key, comparable(wanted), operator);
  return { sql: `key = ? AND ${sql}`, values: [key, ...values], isNegated: operator === "not" };
}

/** The plus keeps SQLite to the note's own rows. It would otherwise search a range of every note's values for each. */
export function ofNote(number: string, values: Condition): string {
  return `properties.n = ${number} AND +(${values.sql})`;
}

function valueTest(key: string, text: string, operator: PropertyCondition[2]): Condition {
  if (operator === "contains") return { sql: "instr(text, ?)", values: [text] };
  const value = orderedValue(key, text);
  const isDay = typeof value === "string" && parseDay(value) === value;
  // A day stands for all of its hours and spellings. A time, or a version such as 1.10, stands for itself.
  const hasTime = isDay && text.includes(":");
  if (operator === undefined || operator === "not") {
    if (isDay && !hasTime) return { sql: "value = ?", values: [value] };
    return { sql: "value = ? AND text = ?", values: [value, text] };
  }
  const sign = SIGNS[operator];
  if (typeof value === "number") return { sql: `value ${sign} ? AND value < ''`, values: [value] };
  if (hasTime) {
    const sql = `(value, replace(text, 't', ' ')) ${sign} (?, ?) AND ${IS_DAY}`;
    return { sql, values: [value, text.replace("t", " ")] };
  }
  if (isDay) return { sql: `value ${sign} ? AND ${IS_DAY}`, values: [value] };
  // `2026-04` has a place among days. A word has none, though as text it would come after them all.
  const isText = /^\d/.test(value) ? "value >= ''" : `value >= '' AND NOT ${IS_DAY}`;
  return { sql: `value ${sign} ? AND ${isText}`, values: [value] };
}
