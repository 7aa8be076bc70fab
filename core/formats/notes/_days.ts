// Reads dates as people write them in frontmatter, in English, Portuguese and Spanish.
import type { Day, Validity } from "./types.ts";

const MAX_DATE_LENGTH = 64;

/** Each month's names. */
export const MONTH_NAMES = [
  ["january", "janeiro", "enero"],
  ["february", "fevereiro", "febrero"],
  ["march", "março", "marzo"],
  ["april", "abril"],
  ["may", "maio", "mayo"],
  ["june", "junho", "junio"],
  ["july", "julho", "julio"],
  ["august", "agosto"],
  ["september", "setembro", "septiembre"],
  ["october", "outubro", "octubre"],
  ["november", "novembro", "noviembre"],
  ["december", "dezembro", "diciembre"],
];
const MONTH_NUMBERS = new Map([["sept", 9], ["marco", 3]]);
for (const [index, names] of MONTH_NAMES.entries()) {
  for (const name of names) {
    MONTH_NUMBERS.set(name, index + 1);
    MONTH_NUMBERS.set(name.slice(0, 3), index + 1);
  }
}

/** Seconds or milliseconds since 1970, from 2001 to 2033. Other numbers are likelier to be ids, or dates run together. */
const EPOCH = /^(1\d{9})(?:\d{3}|\.\d+)?$/;
const TIME = /(?:t|,? +)\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:[ap]m)? ?(?:z|utc|gmt|[+-]\d\d(?::?\d\d)?)?$/;
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? /;
const YEAR_FIRST = /^(\d{4})(?:[-/.年](\d{1,2})[-/.月](\d{1,2})日?|(\d\d)(\d\d))$/;
const YEAR_LAST = /^(\d{1,2})[-/.](\d{1,2})[-/.](\d{4})$/;
const DAY_THEN_NAME = /^(\d{1,2})(?:st|nd|rd|th|º)?[ -](?:de |of )?([a-zç]+)\.?,?[ -](?:de )?(\d{4})$/;
const NAME_THEN_DAY = /^([a-zç]+)\.? (\d{1,2})(?:st|nd|rd|th)?,? (\d{4})$/;

function formatDay(year: number, month: number, day: number): Day {
  return `${String(year).padStart(4, "0")}-${String(month).padStart(2, "0")}-${String(day).padStart(2, "0")}`;
}

function daysInMonth(year: number, month: number): number {
  return new Date(Date.UTC(year, month, 0)).getUTCDate();
}

/** Undefined when the calendar has no such day. The month is a number, or a name. */
function dayOf(yearText: string, monthText: string, dayText: string): Day | undefined {
  const year = Number(yearText);
  const month = MONTH_NUMBERS.get(monthText) ?? Number(monthText);
  const day = Number(dayText);
  if (!month || month > 12 || day < 1) return undefined;
  if (day > 28 && day > daysInMonth(year, month)) return undefined;
  return formatDay(year, month, day);
}

/** The date alone, in lower case: without a wikilink's brackets, a time or a weekday. */
function datePart(text: string): string {
  const unlinked = text.trim().toLowerCase().normalize().replace(/^\[\[(.*)\]\]$/, "$1");
  return unlinked.replace(TIME, "").replace(WEEKDAY, "");
}

function parseDateText(text: string): Day | undefined {
  const yearFirst = YEAR_FIRST.exec(text);
  if (yearFirst) {
    const [, year, month, day, compactMonth, compactDay] = yearFirst;
    return dayOf(year, month ?? compactMonth, day ?? compactDay);
  }
  const dayThenName = DAY_THEN_NAME.exec(text);
  if (dayThenName) {
    const [, day, month, year] = dayThenName;
    return dayOf(year, month, day);
  }
  const nameThenDay = NAME_THEN_DAY.exec(text);
  if (nameThenDay) {
    const [, month, day, year] = nameThenDay;
    return dayOf(year, month, day);
  }
  const readings = readingsWithYearLast(text);
  return readings.length === 1 ? readings[0] : undefined;
}

/** The days that it names when read with the day first, and with the month first. */
function readingsWithYearLast(text: string): Day[] {
  const [, first, second, year] = YEAR_LAST.exec(text) ?? [];
  if (!year) return [];
  return [...new Set([dayOf(year, second, first), dayOf(year, first, second)])].filter((day) => day !== undefined);
}

function mayBeDate(text: string): boolean {
  return text.length <= MAX_DATE_LENGTH && /\d{4}/.test(text);
}

export function isAmbiguousDay(value: unknown): boolean {
  if (typeof value !== "string" || !mayBeDate(value)) return false;
  return readingsWithYearLast(datePart(value)).length > 1;
}

/** The day that a value names, as written, whatever its time zone. `01/02/2024` could be two days, so it is none. */
export function parseDay(value: unknown): Day | undefined {
  if (value instanceof Date) return isNaN(value.getTime()) ? undefined : value.toISOString().slice(0, 10);
  if (typeof value !== "number" && typeof value !== "string") return undefined;
  const text = String(value);
  if (!mayBeDate(text)) return undefined;
  const seconds = EPOCH.exec(text)?.[1];
  return seconds ? today(new Date(Number(seconds) * 1_000)) : parseDateText(datePart(text));
}

/** The day on this machine's calendar. */
export function today(now: Date = new Date()): Day {
  return formatDay(now.getFullYear(), now.getMonth() + 1, now.getDate());
}

export function validityOn(period: { validFrom?: Day | null; validUntil?: Day | null }, day: Day): Validity {
  if (period.validUntil && period.validUntil <= day) return "expired";
  return period.validFrom && day < period.validFrom ? "not_yet_valid" : "current";
}
