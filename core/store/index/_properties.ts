// The values of properties as rows, and conditions on them as SQL.
import { toList } from "../../base/json.ts";
import { Problem } from "../../base/problem.ts";
import { foldName, isAmbiguousDay, parseDay } from "../../formats/notes/mod.ts";
import type { Note } from "../../formats/notes/types.ts";
import { type Database, IS_UNCOMPARABLE } from "./_database.ts";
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
const IS_COMPARABLE = `(value < '' OR ${IS_DAY})`;
const YEAR = /^[12]\d{3}$/;
/** Enough values of each kind to tell which kind a property holds. */
const MAX_VALUES_COUNTED = 1_000;

export function isComparable(text: string): boolean {
  return NUMBER.test(text) || parseDay(text) !== undefined;
}

/** What a value is ordered by: a number, a day however it was spelled, or else the text. SQLite puts numbers first. */
function orderedValue(key: string, text: string): string | number {
  if (!NUMBER.test(text)) return parseDay(text) ?? text;
  return (DATE_KEYS.has(key) ? parseDay(text) : undefined) ?? Number(text);
}

/** Null for a day, a quoted number or nothing. YAML keeps no spelling of a `number`: it reads `4.50` as `4.5`. */
type Form = "number" | "text" | "ambiguous day" | null;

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
  if (typeof value === "number") {
    const amongNumbers = `value ${sign} ? AND value < ''`;
    if (!YEAR.test(text)) return { sql: amongNumbers, values: [value] };
    const day = operator === "gte" || operator === "lt" ? `${text}-01-01` : `${text}-12-31`;
    return { sql: `(${amongNumbers} OR value ${sign} ? AND ${IS_DAY})`, values: [value, day] };
  }
  if (hasTime) {
    const sql = `(value, replace(text, 't', ' ')) ${sign} (?, ?) AND ${IS_DAY}`;
    return { sql, values: [value, text.replace("t", " ")] };
  }
  if (isDay) return { sql: `value ${sign} ? AND ${IS_DAY}`, values: [value] };
  // As text, a word would come after every day.
  return { sql: `value ${sign} ? AND value >= '' AND NOT ${IS_DAY}`, values: [value] };
}

/** How many notes have a value of this form under the key, up to a limit. */
export function countWithForm(database: Database, key: string, form: "text" | "ambiguous day"): number {
  const notes = `SELECT DISTINCT n FROM properties INDEXED BY uncomparable_values
    WHERE key = ? AND form = ? AND ${IS_UNCOMPARABLE} LIMIT ${MAX_VALUES_COUNTED}`;
  return database.json(`SELECT count(*) FROM (${notes})`, foldName(key), form);
}

/** Whether a property is one of numbers or days, in which any other text has strayed. */
export function isMostlyComparable(database: Database, key: string): boolean {
  const needed = Math.max(1, countWithForm(database, key, "text"));
  if (needed === MAX_VALUES_COUNTED) return false;
  // Numbers and days come first in the index, so few other values are met.
  const values = `SELECT 1 FROM properties WHERE key = ? AND value < '3' AND ${IS_COMPARABLE} LIMIT ?`;
  return database.json(`SELECT count(*) FROM (${values})`, foldName(key), needed) === needed;
}

/** The rows of `properties` by which a sort places notes. Stray text would come before the highest number. */
export function sortableValues(database: Database, key: string): Condition {
  const sql = isMostlyComparable(database, key) ? `key = ? AND ${IS_COMPARABLE}` : "key = ?";
  return { sql, values: [foldName(key)] };
}
