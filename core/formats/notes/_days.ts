import type { Day, Validity } from "./types.ts";

const MONTHS = [
  "january janeiro",
  "february fevereiro",
  "march março",
  "april abril",
  "may maio",
  "june junho",
  "july julho",
  "august agosto",
  "september sept setembro",
  "october outubro",
  "november novembro",
  "december dezembro",
];
const MONTH_NUMBERS = new Map(
  MONTHS.flatMap((names, index) =>
    names.split(" ").flatMap((name): [string, number][] => [[name, index + 1], [name.slice(0, 3), index + 1]])
  ),
);

const TIME = /(?:t|,? +)\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:[ap]m)? ?(?:z|utc|gmt|[+-]\d\d(?::?\d\d)?)?$/;
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? /;
const YEAR_FIRST = /^(\d{4})(?:[-/.年](\d{1,2})[-/.月](\d{1,2})日?|(\d\d)(\d\d))$/;
const YEAR_LAST = /^(\d{1,2})[-/.](\d{1,2})[-/.](\d{4})$/;
const DAY_THEN_NAME = /^(\d{1,2})(?:st|nd|rd|th|º)?[ -](?:de |of )?([a-zç]+)\.?,?[ -](?:de )?(\d{4})$/;
const NAME_THEN_DAY = /^([a-zç]+)\.? (\d{1,2})(?:st|nd|rd|th)?,? (\d{4})$/;

function dayOf(year: number, month: number | undefined, day: number): Day | undefined {
  if (!month || month > 12 || day < 1) return undefined;
  if (day > 28 && day > new Date(Date.UTC(year, month, 0)).getUTCDate()) return undefined;
  return `${String(year).padStart(4, "0")}-${String(month).padStart(2, "0")}-${String(day).padStart(2, "0")}`;
}

/** The day that a value names, as written, whatever its time zone. `01/02/2024` could be two days, so it is none. */
export function parseDay(value: unknown): Day | undefined {
  if (value instanceof Date) return isNaN(value.getTime()) ? undefined : value.toISOString().slice(0, 10);
  if (typeof value !== "number" && (typeof value !== "string" || value.length > 64)) return undefined;
  if (!/\d{4}/.test(String(value))) return undefined;
  const text = String(value).trim().toLowerCase().normalize().replace(/^\[\[(.*)\]\]$/, "$1").replace(TIME, "")
    .replace(WEEKDAY, "");
  let parts;
  if ((parts = YEAR_FIRST.exec(text))) return dayOf(+parts[1], +(parts[2] ?? parts[4]), +(parts[3] ?? parts[5]));
  if ((parts = DAY_THEN_NAME.exec(text))) return dayOf(+parts[3], MONTH_NUMBERS.get(parts[2]), +parts[1]);
  if ((parts = NAME_THEN_DAY.exec(text))) return dayOf(+parts[3], MONTH_NUMBERS.get(parts[1]), +parts[2]);
  if (!(parts = YEAR_LAST.exec(text))) return undefined;
  const dayFirst = dayOf(+parts[3], +parts[2], +parts[1]);
  const monthFirst = dayOf(+parts[3], +parts[1], +parts[2]);
  return dayFirst && monthFirst && dayFirst !== monthFirst ? undefined : dayFirst ?? monthFirst;
}

/** The day on this machine's calendar. */
export function today(now: Date = new Date()): Day {
  return dayOf(now.getFullYear(), now.getMonth() + 1, now.getDate())!;
}

export function validityOn(period: { validFrom?: Day | null; validUntil?: Day | null }, day: Day): Validity {
  if (period.validUntil && period.validUntil <= day) return "expired";
  return period.validFrom && day < period.validFrom ? "not_yet_valid" : "current";
}
