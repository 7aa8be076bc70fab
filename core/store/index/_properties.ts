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
const IS_DAY = "value GLOB '[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]'";

/** What a value is ordered by: a number, a day however it was spelled, or else the text. SQLite puts numbers first. */
function orderedValue(key: string, text: string): string | number {
  if (!NUMBER.test(text)) return parseDay(text) ?? text;
  return (DATE_KEYS.has(key) ? parseDay(text) : undefined) ?? Number(text);
}

/** What a value's text does not tell. YAML keeps no spelling of a `number`: it reads an unquoted `4.50` as `4.5`. */
type Form = "number" | "ambiguous day" | null;

/** The rows of `properties`, with no repeat. */
export function propertyRows(note: Note, n: number, storable: (text: string) => string): (string | number | null)[][] {
  const formsByKey = new Map<string, Map<string, Form>>();
  for (const [name, value] of Object.entries(note.frontmatter)) {
    const forms = formsByKey.getOrInsert(storable(foldName(name)), new Map());
    for (const leaf of leafValues(value)) {
      forms.set(storable(comparable(leaf)), isAmbiguousDay(leaf) ? "ambiguous day" : null);
    }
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
