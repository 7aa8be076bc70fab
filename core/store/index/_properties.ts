// The values of properties as rows, and conditions on them as SQL.
import { toList } from "../../base/json.ts";
import { Problem } from "../../base/problem.ts";
import { foldName, isAmbiguousDay, parseDay } from "../../formats/notes/mod.ts";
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
const YEAR = /^[12]\d{3}$/;
const MONTH = /^\d{4}-\d\d$/;
/** A day or a month. */
const IS_DATE =
  "(value GLOB '[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]' OR value GLOB '[0-9][0-9][0-9][0-9]-[0-9][0-9]')";
/** The colon follows the digits, so no later value need be looked at. */
const IS_COMPARABLE = `value < ':' AND (value < '' OR ${IS_DATE})`;
/** In a sort, numbers and dates come before text either way: `n/a` is not the highest rating. */
export const SORTED_KINDS = [IS_COMPARABLE, `value > '' AND NOT ${IS_DATE}`];

export function isComparable(text: string): boolean {
  return NUMBER.test(text) || MONTH.test(text) || parseDay(text) !== undefined;
}

/** What a value is ordered by: a number, a day however it was spelled, or else the text. SQLite puts numbers first. */
function orderedValue(key: string, text: string): string | number {
  if (!NUMBER.test(text)) return parseDay(text) ?? text;
  return (DATE_KEYS.has(key) ? parseDay(text) : undefined) ?? Number(text);
}

/** Null for a date, a quoted number or nothing. YAML keeps no spelling of a `number`: it reads `4.50` as `4.5`. */
export type Form = "number" | "text" | "ambiguous day" | null;

function formOf(text: string): Form {
  if (text === "" || isComparable(text)) return null;
  return isAmbiguousDay(text) ? "ambiguous day" : "text";
}

/** The rows of `properties`, with no repeat. */
export function propertyRows(note: Note, n: number, storable: (text: string) => string): (string | number | null)[][] {
  const formsByKey = new Map<string, Map<string, Form>>();
  for (const [name, value] of Object.entries(note.frontmatter)) {
    const forms = formsByKey.getOrInsert(storable(foldName(name)), new Map());
    for (const text of leafValues(value).map(comparable)) forms.set(storable(text), formOf(text));
    for (const item of toList(value)) {
      if (typeof item === "number") forms.set(comparable(String(item)), "number");
    }
  }
  return [...formsByKey].flatMap(([key, forms]) =>
    [...forms].map(([text, form]) => [n, key, text, orderedValue(key, text), form])
  );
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
  // A day stands for all of its hours and spellings. A time, or a quoted version such as "1.10", stands for itself.
  const hasTime = isDay && text.includes(":");
  if (operator === undefined || operator === "not") {
    if (isDay && !hasTime) return { sql: "value = ?", values: [value] };
    const isRespelled = typeof value === "number" && String(value) !== text;
    return {
      sql: `value = ? AND ${isRespelled ? "(text = ? OR form = 'number')" : "text = ?"}`,
      values: [value, text],
    };
  }
  if (isAmbiguousDay(text)) {
    throw new Problem("invalid_argument", `${text} could be day or month first.`, "Write it as YYYY-MM-DD.");
  }
  const sign = SIGNS[operator];
  const amongDates = `value ${sign} ? AND ${IS_DATE}`;
  if (typeof value === "number") {
    const amongNumbers = `value ${sign} ? AND value < ''`;
    if (!YEAR.test(text)) return { sql: amongNumbers, values: [value] };
    return { sql: `(${amongNumbers} OR ${amongDates})`, values: [value, dateBound(text, operator)] };
  }
  if (hasTime) {
    const sql = `(value, replace(text, 't', ' ')) ${sign} (?, ?) AND ${IS_DATE}`;
    return { sql, values: [value, text.replace("t", " ")] };
  }
  if (isDay || MONTH.test(value)) return { sql: amongDates, values: [dateBound(value, operator)] };
  // As text, a word would come after every date.
  return { sql: `value ${sign} ? AND value >= '' AND NOT ${IS_DATE}`, values: [value] };
}

/** A text that lies just before all the dates of a year, a month or a day, or just after them. */
function dateBound(date: string, operator: keyof typeof SIGNS): string {
  if (operator === "gt" || operator === "lte") return `${date}~`;
  // `2026-04` starts with its first day, though as text it comes before it.
  return date.replace(/(?<=-\d\d)-01$/, "");
}

/** The terms of an ORDER BY that place a note by the first of these rows of `properties`, and one with none last. */
export function orderByValues(rows: Condition, direction: string): Condition {
  const ofThisNote = `FROM properties WHERE ${ofNote("notes.n", rows)}`;
  const inOrder = `+value ${direction}, text ${direction} LIMIT 1`;
  const firstComparable = `SELECT value ${ofThisNote} AND +(${IS_COMPARABLE}) ORDER BY ${inOrder}`;
  const firstText = `SELECT text ${ofThisNote} AND text != '' ORDER BY (${IS_COMPARABLE}) DESC, ${inOrder}`;
  const sql = `(${firstComparable}) ${direction} NULLS LAST, (${firstText}) ${direction} NULLS LAST`;
  return { sql, values: [...rows.values, ...rows.values] };
}
