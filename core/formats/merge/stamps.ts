// Time stamps that programs keep up to date. When two machines both bump one, that is no disagreement.
import { parseDay } from "../notes/mod.ts";

/** A date that the user chose, such as `due`, has no such name. */
const STAMP_NAME =
  /modifi|updat|(?<!cr|exp)edit(?:ed|[ _-]?(?:date|time))|(?<!ex)changed|last[ _-]?(?:mod|edit|change|seen|open|view|visit|access|save|sync)|(?:viewed|opened|accessed)|^mtime$|^timestamp$|^confirmed$|^approved_at$|a[ck]?tualiza|aktualisiert|geändert|修改|更新|수정|измен|обновл/i;
/** A date that lies ahead, such as `next_update`, was chosen too. */
const PLANNED_NAME = /next|due|until|deadline/i;
const ZONED_TIME = /:\d\d(\.\d+)? ?(Z|[+-]\d\d:?\d\d)$/;
const TIME_OF_DAY = /(\d{1,2}):(\d\d)(?::(\d\d))?(?:[.,]\d+)? ?([ap]m)?/i;
/** Seconds or milliseconds since 1970, or a date and time without separators. */
const DIGITS_ONLY = /^\d{10,14}$/;
const YEAR_LAST = /^(\d\d?)[-/.](\d\d?)[-/.](\d{4})\b/;
/** `modified:: 2025-01-01`, or `Last updated: 1 May 2025`. */
const STAMP_LINE = /^([^:：]{1,40}[:：]{1,2}\**) *(.{1,64})$/;

/** Only a time with a zone names the same instant on every machine. */
function instantOf(text: string): number | undefined {
  return ZONED_TIME.test(text) ? Date.parse(text) : undefined;
}

function secondsIntoDay(text: string): number {
  const [, hours = "0", minutes = "0", seconds = "0", half] = text.match(TIME_OF_DAY) ?? [];
  let hour = Number(hours);
  if (half) hour = hour % 12 + (half.toLowerCase() === "pm" ? 12 : 0);
  return hour * 3600 + Number(minutes) * 60 + Number(seconds);
}

/** Text that sorts as the time does. Undefined for what is no time. */
function sortKey(text: string): string | undefined {
  if (DIGITS_ONLY.test(text)) return text;
  // `01/02/2025` could be two days. For a stamp, either reading will do.
  const day = parseDay(text) ?? parseDay(text.replace(YEAR_LAST, "$3-$2-$1"));
  return day && `${day} ${String(secondsIntoDay(text)).padStart(5, "0")} ${text}`;
}

export function isTime(text: string): boolean {
  return sortKey(text) !== undefined;
}

export function isLater(one: string, other: string): boolean {
  const oneInstant = instantOf(one);
  const otherInstant = instantOf(other);
  if (oneInstant && otherInstant) return oneInstant > otherInstant;
  return (sortKey(one) ?? ` ${one}`) > (sortKey(other) ?? ` ${other}`);
}

/** Whether both values are times, under a name that says when a note was last touched. */
export function areStamps(name: string, one: string, other: string): boolean {
  return STAMP_NAME.test(name) && !PLANNED_NAME.test(name) && isTime(one) && isTime(other);
}

/** The later of two lines of text that each hold the same stamp. */
export function laterStampLine(one: string, other: string): string | undefined {
  const [, oneLabel, oneTime] = one.match(STAMP_LINE) ?? [];
  const [, otherLabel, otherTime] = other.match(STAMP_LINE) ?? [];
  if (oneLabel === undefined || oneLabel !== otherLabel || !areStamps(oneLabel, oneTime, otherTime)) return undefined;
  return isLater(oneTime, otherTime) ? one : other;
}
