/** A calendar day, as `YYYY-MM-DD`. Days compare as text. */
export type Day = string;

const DAY_MS = 86_400_000;
const TOKEN = /\[([^\]]*)\]|YYYY|YY|MMMM?|dddd?|Do|([MDHhmsZ])\2?|S{1,3}|[AaX]/g;
const ORDINAL_SUFFIXES = ["th", "st", "nd", "rd"];

function ordinal(day: number): string {
  if (day > 10 && day < 14) return `${day}th`;
  return day + (ORDINAL_SUFFIXES[day % 10] ?? "th");
}

function padded(value: number, digits: number): string {
  return String(value).padStart(digits, "0");
}

/** The local time zone at that moment, such as `-03:00` or `-0300`. */
export function utcOffset(date: Date, separator: string): string {
  const sign = date.getTimezoneOffset() > 0 ? "-" : "+";
  const minutes = Math.abs(date.getTimezoneOffset());
  return sign + padded(Math.floor(minutes / 60), 2) + separator + padded(minutes % 60, 2);
}

/** A token is one letter, repeated to choose the width or the spelling. `Do` is the exception. */
function formatToken(date: Date, token: string): string {
  const width = token.length;
  const nameStyle = width > 3 ? "long" : "short";
  switch (token[0]) {
    case "Y":
      return String(date.getFullYear()).slice(-width);
    case "M":
      return width > 2 ? date.toLocaleString("en", { month: nameStyle }) : padded(date.getMonth() + 1, width);
    case "D":
      return token === "Do" ? ordinal(date.getDate()) : padded(date.getDate(), width);
    case "d":
      return date.toLocaleString("en", { weekday: nameStyle });
    case "H":
      return padded(date.getHours(), width);
    case "h":
      return padded(date.getHours() % 12 || 12, width);
    case "m":
      return padded(date.getMinutes(), width);
    case "s":
      return padded(date.getSeconds(), width);
    case "S":
      return padded(date.getMilliseconds(), 3).slice(0, width);
    case "Z":
      return utcOffset(date, token === "Z" ? ":" : "");
    case "X":
      return String(Math.floor(date.getTime() / 1000));
    case "A":
      return date.getHours() < 12 ? "AM" : "PM";
    default:
      return date.getHours() < 12 ? "am" : "pm";
  }
}

/** Local time in Moment's notation, which Obsidian users know: `YYYY-MM-DD HH:mm:ss`, with `[literal text]`. */
export function formatDate(date: Date, format: string): string {
  return format.replace(TOKEN, (token: string, literal?: string) => literal ?? formatToken(date, token));
}

export function addDays(day: Day, days: number): Day {
  return new Date(Date.parse(day) + days * DAY_MS).toISOString().slice(0, 10);
}

export function daysBetween(from: Day, to: Day): number {
  return (Date.parse(to) - Date.parse(from)) / DAY_MS;
}

const WEEK_TOKEN = /\[[^\]]*\]|gggg|GGGG|ww?|WW?|Q|DDDD?|(?<!d)dd?(?!d)|E/g;
const LOCAL_TOKEN = /\[[^\]]*\]|LTS?|L{1,4}|l{1,4}/g;
/** What Moment's local formats stand for in English. */
const LOCAL_FORMATS: Record<string, string> = {
  LT: "h:mm A",
  LTS: "h:mm:ss A",
  L: "MM/DD/YYYY",
  LL: "MMMM D, YYYY",
  LLL: "MMMM D, YYYY h:mm A",
  LLLL: "dddd, MMMM D, YYYY h:mm A",
  l: "M/D/YYYY",
  ll: "MMM D, YYYY",
  lll: "MMM D, YYYY h:mm A",
  llll: "ddd, MMM D, YYYY h:mm A",
};

/** The week's year and number. ISO weeks start on Monday, and those of Moment's English on Sunday. */
function weekOf(day: Day, isIso: boolean): { year: number; week: number } {
  const weekday = new Date(day).getUTCDay();
  // A week belongs to the year of its Thursday, or of its Saturday.
  const deciding = addDays(day, isIso ? 3 - (weekday + 6) % 7 : 6 - weekday);
  const year = deciding.slice(0, 4);
  return { year: Number(year), week: Math.floor(daysBetween(`${year}-01-01`, deciding) / 7) + 1 };
}

function formatWeekToken(date: Date, token: string): string {
  const day = formatDate(date, "YYYY-MM-DD");
  const { year, week } = weekOf(day, token === token.toUpperCase());
  if (/^g/i.test(token)) return String(year);
  if (/^w/i.test(token)) return padded(week, token.length);
  if (token === "Q") return String(Math.floor(date.getMonth() / 3) + 1);
  if (token === "d") return String(date.getDay());
  if (token === "dd") return formatDate(date, "ddd").slice(0, 2);
  if (token === "E") return String(date.getDay() || 7);
  return padded(daysBetween(`${date.getFullYear()}-01-01`, day) + 1, token === "DDDD" ? 3 : 1);
}

/** `formatDate` with Moment's weeks, quarters, numbered days and local formats, which the names of daily notes use. */
export function formatDateWithWeeks(date: Date, format: string): string {
  const filled = format.replace(LOCAL_TOKEN, (token) => LOCAL_FORMATS[token] ?? token).replace(
    WEEK_TOKEN,
    (token) => token.startsWith("[") ? token : `[${formatWeekToken(date, token)}]`,
  );
  return formatDate(date, filled);
}
