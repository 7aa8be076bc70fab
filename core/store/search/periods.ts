// Reads "yesterday", "last week" and "two months ago" in English, Portuguese, Spanish, Chinese and Japanese.
import { addDays, type Day } from "../../base/dates.ts";
import { MONTH_NAMES, parseDay } from "../../formats/notes/mod.ts";
import { fold } from "../index/mod.ts";

/** Both days are part of it. */
export interface Period {
  from: Day;
  to: Day;
}

export interface NamedPeriod extends Period {
  /** The folded words that name it. */
  text: string;
  /** How many days before and after it may still be meant. */
  slack: [before: number, after: number];
}

type Unit = "day" | "weekend" | "week" | "month" | "year";

/** Each list has one meaning to an item, and its spellings parted by `|`. */
const UNITS: [Unit, string][] = [
  ["weekend", "weekend|fim de semana|fin de semana"],
  ["day", "days?|dias?|天|日"],
  ["week", "weeks?|semanas?|周|週間"],
  ["month", "months?|meses|mes|个月|ヶ月|か月"],
  ["year", "years?|anos?|年"],
];
const COUNTS = [
  "an?|one|uma?|una?|一",
  "two|a couple of|couple of|dois|duas|dos|两|二",
  "three|a few|few|tres|三",
  "four|quatro|cuatro|四",
  "five|cinco|五",
  "six|seis|六",
  "seven|sete|siete|七",
  "eight|oito|ocho|八",
  "nine|nove|nueve|九",
  "ten|dez|diez|十",
  "eleven|onze|once",
  "twelve|doze|doce",
];
const WEEKDAYS = [
  "monday|segunda-feira|segunda(?= passada)|lunes",
  "tuesday|terca-feira|terca|martes",
  "wednesday|quarta-feira|quarta(?= passada)|miercoles",
  "thursday|quinta-feira|quinta(?= passada)|jueves",
  "friday|sexta-feira|sexta(?= passada)|viernes",
  "saturday|sabado",
  "sunday|domingo",
];
const MONTHS = MONTH_NAMES.map((names) => fold(names.join("|")));
/** Words that name a unit and how many of them from now it lies. */
const FIXED: [string, Unit, number][] = [
  ["day before yesterday|anteontem|anteayer|antes de ayer|前天|一昨日", "day", -2],
  ["yesterday|last night|ontem|ayer|anoche|昨天|昨日", "day", -1],
  ["today|this morning|tonight|hoje|hoy|今天|今日", "day", 0],
  ["tomorrow|amanha|明天|明日", "day", 1],
  ["上周|先週", "week", -1],
  ["本周|这周|今週", "week", 0],
  ["上个月|先月", "month", -1],
  ["本月|这个月|今月", "month", 0],
  ["去年|昨年", "year", -1],
  ["今年", "year", 0],
];
/** People who say "two weeks ago" have seldom counted. */
const SLACK_DAYS: Record<Unit, number> = { day: 1, weekend: 2, week: 5, month: 15, year: 90 };

const UNIT = `(?<unit>${UNITS.map(([, spellings]) => spellings).join("|")})`;
const COUNT = String.raw`(?<count>\d{1,3}|${COUNTS.join("|")})`;
const WEEKDAY = `(?<weekday>${WEEKDAYS.join("|")})`;
const MONTH = `(?<month>${MONTHS.join("|")})`;
const DAY_OF_MONTH = String.raw`(?<day>\d\d?)(?:st|nd|rd|th)?`;
const NO_YEAR = String.raw`(?!,? (?:de |of )?\d{4})`;
/** "The last week of May" is not last week. */
const NOT_OF = "(?! of )";

type Parts = Record<string, string | undefined>;
type Reading = Period & Partial<Pick<NamedPeriod, "slack">>;

/** The first that matches counts. */
const FORMS: [string[], (parts: Parts, today: Day) => Reading | undefined][] = [
  [[`${COUNT} ${UNIT} (?:ago|atras)`, `(?:ha|faz|hace) ${COUNT} ${UNIT}`, `${COUNT}${UNIT}前`], unitsAgo],
  [[`(?:last|past|ultim[oa]s) ${COUNT} ${UNIT}${NOT_OF}`, `past ${UNIT}`], unitsUntilToday],
  [[`(?:last|previous) ${UNIT}${NOT_OF}`, `${UNIT} (?:pass?ad[oa]|anterior)`, `pasad[oa] ${UNIT}`], shifted(-1)],
  [[`(?:this|[nd]?es[st][ea]) ${UNIT}`], shifted(0)],
  [[`(?:next|proxim[oa]) ${UNIT}`, `${UNIT} que (?:vem|viene)`], shifted(1)],
  ...FIXED.map(([spellings, unit, steps]): typeof FORMS[number] => {
    return [[spellings], (_, today) => unitAround(today, unit, steps)];
  }),
  [[`(?:last|on|n[ao]|el) ${WEEKDAY}(?!,? (?:${MONTHS.join("|")}|\\d))`, `${WEEKDAY} pass?ad[oa]`], lastWeekday],
  [[`${DAY_OF_MONTH} (?:de |of )?${MONTH}${NO_YEAR}`, `${MONTH} ${DAY_OF_MONTH}${NO_YEAR}`], lastDayOfMonth],
  [[`(?<last>last) ${MONTH}${NO_YEAR}`, `${MONTH} (?<last>pass?ado)`], lastMonthNamed],
  [[`(?:in|during|this|em|en) ${MONTH}${NO_YEAR}(?! \\d)`], lastMonthNamed],
];

/** Every form holds one of these, so that most queries compile none of the patterns. */
const HINT = new RegExp(
  [...UNITS.map(([, words]) => words), ...FIXED.map(([words]) => words), ...WEEKDAYS, ...MONTHS].join("|"),
);

/** The first period that a folded text names from the standpoint of `today`. */
export function relativePeriod(folded: string, today: Day): NamedPeriod | undefined {
  if (!HINT.test(folded)) return undefined;
  for (const [sources, read] of FORMS) {
    for (const source of sources) {
      // A part of an identifier, such as `date.today`, names no time.
      const match = new RegExp(String.raw`(?<![a-z\d][-_./]?)(?:${source})(?![-_./]?[a-z\d])`).exec(folded);
      const period = match && read(match.groups ?? {}, today);
      if (period) return { slack: [0, 0], ...period, text: match[0] };
    }
  }
  return undefined;
}

/** The days of `2024-03-09` or of `2024-03`. */
export function periodOfDate(date: string): Period {
  return date.length === "YYYY-MM".length ? unitAround(`${date}-01`, "month", 0) : { from: date, to: date };
}

/** The calendar's unit that lies so many steps from the one with `day`. A week starts on Monday. */
function unitAround(day: Day, unit: Unit, steps: number): Period {
  if (unit === "day") return { from: addDays(day, steps), to: addDays(day, steps) };
  if (unit === "week" || unit === "weekend") {
    const monday = addDays(day, 7 * steps - weekdayOf(day));
    return { from: unit === "week" ? monday : addDays(monday, 5), to: addDays(monday, 6) };
  }
  const months = unit === "year" ? 12 : 1;
  const first = (unit === "year" ? 0 : Number(day.slice(5, 7)) - 1) + steps * months;
  const startOf = (month: number): Day => new Date(Date.UTC(Number(day.slice(0, 4)), month)).toISOString().slice(0, 10);
  return { from: startOf(first), to: addDays(startOf(first + months), -1) };
}

/** Monday is 0. */
function weekdayOf(day: Day): number {
  return (new Date(day).getUTCDay() + 6) % 7;
}

function placeIn(list: string[], word: string | undefined): number {
  return list.findIndex((spellings) => new RegExp(`^(?:${spellings})(?: |$)`).test(`${word} passada`));
}

function unitOf({ unit }: Parts): Unit {
  return UNITS[placeIn(UNITS.map(([, spellings]) => spellings), unit)][0];
}

function countOf({ count = "1" }: Parts): number {
  if (/^\d/.test(count)) return Number(count);
  return 1 + COUNTS.findIndex((spellings) => new RegExp(`^(?:${spellings})$`).test(count));
}

function shifted(steps: number): (parts: Parts, today: Day) => Period {
  return (parts, today) => unitAround(today, unitOf(parts), steps);
}

function unitsAgo(parts: Parts, today: Day): Reading {
  const unit = unitOf(parts);
  return { ...unitAround(today, unit, -countOf(parts)), slack: [SLACK_DAYS[unit], SLACK_DAYS[unit]] };
}

function unitsUntilToday(parts: Parts, today: Day): Period {
  const days = { day: 1, weekend: 7, week: 7, month: 31, year: 366 }[unitOf(parts)];
  return { from: addDays(today, -days * countOf(parts)), to: today };
}

function lastWeekday({ weekday }: Parts, today: Day): Period {
  const daysAgo = (weekdayOf(today) - placeIn(WEEKDAYS, weekday) + 7) % 7;
  return unitAround(today, "day", -(daysAgo || 7));
}

/** In March, "in March" is this month, and "last March" is a year ago. */
function lastMonthNamed({ month, last }: Parts, today: Day): Period {
  const monthsAgo = (Number(today.slice(5, 7)) - 1 - placeIn(MONTHS, month) + 12) % 12;
  return unitAround(today, "month", -(monthsAgo === 0 && last ? 12 : monthsAgo));
}

function lastDayOfMonth({ day, month }: Parts, today: Day): Period | undefined {
  const year = Number(today.slice(0, 4));
  const days = [year, year - 1].map((inYear) => parseDay(`${inYear}-${placeIn(MONTHS, month) + 1}-${day}`));
  const latest = days.find((candidate) => candidate && candidate <= today);
  return latest ? { from: latest, to: latest } : undefined;
}
