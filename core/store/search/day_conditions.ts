// Conditions whose value names a time: `due<=today`, `read=last month`, `created>=Nov 2026`.
import { type Day, foldName, parseDay } from "../../formats/notes/mod.ts";
import { fold, type ListReader, type PropertyCondition } from "../index/mod.ts";
import { type Period, periodOfDate, relativePeriod } from "./periods.ts";

const FIRST_DAY = "0001-01-01";

/** Undefined unless the whole value names a time, and not by one day's date. */
function periodOfValue(value: string, today: Day): Period | undefined {
  const text = fold(value).trim();
  const firstOfMonth = parseDay(/^\d{4}-\d\d$/.test(text) ? `${text}-01` : `1 ${text}`);
  if (firstOfMonth) return periodOfDate(firstOfMonth.slice(0, "YYYY-MM".length));
  const period = relativePeriod(text, today);
  return period?.text === text ? period : undefined;
}

/** The value to compare with: for a time, its first or its last day. */
export function boundaryOf(value: string, comparison: "gt" | "gte" | "lt" | "lte", today: Day): string {
  const period = periodOfValue(value, today);
  if (!period) return value;
  return comparison === "gte" || comparison === "lt" ? period.from : period.to;
}

/** The conditions, with days in place of the times that they name. */
export function withDays(reader: ListReader, conditions: PropertyCondition[], today: Day): PropertyCondition[] {
  return conditions.flatMap((condition): PropertyCondition[] => {
    const [key, value, comparison] = condition;
    if (value === null || comparison === "not" || comparison === "contains") return [condition];
    if (comparison) return [[key, boundaryOf(value, comparison, today), comparison]];
    const period = periodOfValue(value, today);
    // Where a note has `when: today`, that is a value like any other.
    if (!period || reader.anyPasses({ where: [condition] })) return [condition];
    const holdsDays = foldName(key) === "due" || reader.anyPasses({ where: [[key, FIRST_DAY, "gte"]] });
    return holdsDays ? [[key, period.from, "gte"], [key, period.to, "lte"]] : [condition];
  });
}
