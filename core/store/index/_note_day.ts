import { isAmbiguousDay, parseDay, propertyOf } from "../../formats/notes/mod.ts";
import type { Day, Note } from "../../formats/notes/types.ts";

/** `2024-03-09 Standup`, `2024_03_09`, `daily.2024.03.09`, `2024/03/09`, and the Zettelkasten's `202403091230`. */
const YEAR_FIRST = /(?<!\d)((?:19|20)\d\d)([-_./]?)(\d\d)\2(\d\d)(?:\d{4}|\d{6})?(?!\d)[^/]*$/;
/** `30-12-2024 Monday`, `Meeting 16.12.2024`. It may be a version, so a `date` goes before it. */
const YEAR_LAST = /(?<!\d[-_.]?)\d\d?([-_.])\d\d?\1(?:19|20)\d\d(?!\d)(?=[^/]*$)/;

/** The day that a note is about: the one in its name, else its `date`, else the day on which it was made. */
export function dayOfNote({ path, frontmatter, created }: Note): Day | undefined {
  const dayUnder = (key: string): Day | undefined => parseDay(propertyOf(frontmatter, key));
  // `date created` is what Obsidian's Linter plugin writes.
  return dayInName(path) ?? dayUnder("date") ?? parseDay(dateWithYearLast(path)) ?? created ?? dayUnder("date created");
}

/** Whether the note's day is lost to a name such as `01-02-2024`. */
export function hasAmbiguousName({ path, frontmatter }: Note): boolean {
  return isAmbiguousDay(dateWithYearLast(path)) && !parseDay(propertyOf(frontmatter, "date"));
}

function dateWithYearLast(path: string): string | undefined {
  return YEAR_LAST.exec(path)?.[0].replaceAll("_", "-");
}

function dayInName(path: string): Day | undefined {
  const match = YEAR_FIRST.exec(path);
  if (match) return parseDay(`${match[1]}-${match[3]}-${match[4]}`);
  // "March 9th, 2024", as Roam and Logseq name a day. A bare number is an id.
  const name = path.slice(path.lastIndexOf("/") + 1).replace(/\.md$/i, "");
  return /^\d+$/.test(name) ? undefined : parseDay(name);
}
