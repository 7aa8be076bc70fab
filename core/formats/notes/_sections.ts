// Finds a note's headings and blocks by name.
import { decodeHTMLStrict } from "entities/decode";
import { Problem } from "../../base/problem.ts";
import { normalizeText } from "../../base/text.ts";
import { foldName } from "./names.ts";
import type { Heading, Note } from "./types.ts";

type Outline = Pick<Heading, "level" | "text">;
type Anchors = { headings: Outline[] } & Pick<Note, "blockIds" | "anchors">;

/** A heading's name is repeated in the path of each one under it, so only this much of it counts there. */
const MAX_KEY_LENGTH = 100;
const MAX_SLUG_SOURCE_LENGTH = 1_000;
const UNSHOWN = /!\[[^[\]]*\]\([^()]*\)|(?<=\])(?:\([^()]*\)|\[[^[\]]*\])|(?<!\\)<\/?[a-z][^<>]*>|\{:? ?[#.][^{}]*\}/gi;
/** The top of the page, lines of its source on GitHub, and a text for the browser to find. */
const ALWAYS_THERE = /^(?:top$|readme$|L\d+(?:-L\d+)?$|:~:)/;
// For error messages.
const MAX_LISTED = 30;
const MAX_SHOWN_NAME_LENGTH = 200;
const MAX_SHOWN_HEADING_LENGTH = 80;

/** Headings match as in Obsidian: punctuation and repeated spaces do not count. Nor do the hyphens of a web slug. */
function looseKey(text: string): string {
  return foldName(text).replace(/[\s!-/:-@[-`{-~\p{P}]+/gu, "") || text.trim();
}

/** A heading as it is shown: without its explicit id, images, HTML tags and the destinations of its links. */
function shownText(source: string): string {
  const parts = source.slice(0, MAX_SLUG_SOURCE_LENGTH).split("`");
  const shown = parts.map((part, index) => index % 2 === 1 ? part : decodeHTMLStrict(part.replace(UNSHOWN, "")));
  return shown.join("");
}

/** Sites differ in which signs and accents their slugs keep, so only letters and digits are compared. */
function slugKey(text: string): string {
  return normalizeText(foldName(text), "NFKD").replace(/[^\p{L}\p{N}]+/gu, "");
}

/** A repeated heading gets a number, as in `fixed-1` on GitHub and `fixed_1` in MkDocs. */
function slugKeys(headings: Outline[]): Set<string> {
  const keys = new Set<string>();
  const uses = new Map<string, number>();
  for (const { text } of headings) {
    const key = slugKey(shownText(text));
    const earlier = uses.get(key) ?? 0;
    uses.set(key, earlier + 1);
    keys.add(earlier === 0 ? key : key + earlier);
  }
  return keys;
}

function shownKey(text: string): string {
  return looseKey(shownText(text));
}

function caselessKey(text: string): string {
  return foldName(text).trim();
}

function exactKey(text: string): string {
  return text.trim().normalize();
}

/** The headings named by the last part that lie, at any depth, under headings named by the parts before it. */
function matchPath<Item extends Outline>(headings: Item[], parts: string[], key: (text: string) => string): Item[] {
  const wanted = parts.map(key);
  const open: { level: number; matched: number }[] = [];
  return headings.filter(({ level, text }) => {
    while (open.length > 0 && open.at(-1)!.level >= level) open.pop();
    const matchedAbove = open.at(-1)?.matched ?? 0;
    const matches = key(text) === wanted[matchedAbove];
    const isLastPart = matchedAbove === wanted.length - 1;
    open.push({ level, matched: matches && !isLastPart ? matchedAbove + 1 : matchedAbove });
    return matches && isLastPart;
  });
}

/** Every path that names a heading through some of those above it. With six levels, each has at most 32. */
function headingPaths(headings: Outline[]): Set<string> {
  const paths = new Set<string>();
  const open: { level: number; prefixes: string[] }[] = [{ level: 0, prefixes: [""] }];
  for (const { level, text } of headings) {
    while (open.at(-1)!.level >= level) open.pop();
    const { prefixes } = open.at(-1)!;
    const key = looseKey(text).slice(0, MAX_KEY_LENGTH);
    const own = prefixes.map((prefix) => `${prefix}\n${key}`);
    for (const path of own) paths.add(path);
    open.push({ level, prefixes: prefixes.concat(own) });
  }
  return paths;
}

/** Like `hasAnchor`, for testing many anchors against one note. */
export function anchorMatcher(note: Anchors): (anchor: string) => boolean {
  const blocks = new Set(note.blockIds.map(foldName));
  const names = new Set(note.headings.map(({ text }) => looseKey(text)));
  const ids = new Set(note.anchors.map(foldName));
  let slugs: Set<string> | undefined;
  let paths: Set<string> | undefined;
  return (anchor) => {
    if (anchor.startsWith("^")) return blocks.has(foldName(anchor.slice(1)));
    if (names.has(looseKey(anchor))) return true;
    const slug = anchor.replace(/^user-content-/, "");
    if (ids.has(foldName(slug)) || ALWAYS_THERE.test(anchor)) return true;
    slugs ??= slugKeys(note.headings);
    if (slugs.has(slugKey(slug))) return true;
    if (!anchor.includes("#")) return false;
    const parts = anchor.split("#").filter((part) => part.trim());
    if (parts.length === 0) return true;
    paths ??= headingPaths(note.headings);
    return paths.has(parts.map((part) => `\n${looseKey(part).slice(0, MAX_KEY_LENGTH)}`).join(""));
  };
}

/** Whether `Heading`, `Parent#Child`, `^block`, a heading's slug or an explicit id is in the note. */
export function hasAnchor(note: Anchors, anchor: string): boolean {
  return anchorMatcher(note)(anchor);
}

function listed(items: string[]): string {
  const shown = items.slice(0, MAX_LISTED).join(", ");
  return items.length > MAX_LISTED ? `${shown}, and ${items.length - MAX_LISTED} more` : shown;
}

/** Tries each way to read the name, comparing ever more loosely, until some headings match. */
function candidatesFor(headings: Heading[], name: string): Heading[] {
  const wantedLevel = /^#{1,6}(?=\s)/.exec(name)?.[0].length;
  const plain = name.replace(/^#+\s*/, "");
  const arrowPath = plain.split(" > ").map((part) => part.replace(/^#+\s/, ""));
  const hashPath = plain.split(/#+/);
  for (const key of [exactKey, caselessKey, looseKey, shownKey]) {
    for (const parts of [[name], [plain], arrowPath, hashPath]) {
      const found = matchPath(headings, parts, key);
      if (found.length === 0) continue;
      const atLevel = found.filter((heading) => heading.level === wantedLevel);
      return atLevel.length > 0 ? atLevel : found;
    }
  }
  return [];
}

/** The one heading that `Name`, `## Name`, `Parent#Name` or `Parent > Name` stands for. */
export function findSection(
  note: Pick<Note, "path" | "headings"> & Partial<Pick<Note, "trust">>,
  name: string,
): Heading {
  // A heading in a quote or a list item counts only when no other has the name.
  const outer = candidatesFor(note.headings.filter(({ nested }) => !nested), name.trim());
  const found = outer.length > 0 ? outer : candidatesFor(note.headings, name.trim());
  if (found.length === 1) return found[0];
  const shown = JSON.stringify(name.slice(0, MAX_SHOWN_NAME_LENGTH));
  if (found.length > 1) {
    throw new Problem(
      "ambiguous_patch",
      `${note.path} has the heading ${shown} on lines ${listed(found.map(({ line }) => String(line)))}.`,
      "Name the heading above it too, as in Parent#Child. If that is the same too, use the whole note.",
    );
  }
  const names = note.headings.map(({ text }) => JSON.stringify(text.slice(0, MAX_SHOWN_HEADING_LENGTH)));
  throw new Problem(
    "not_found",
    `${note.path} has no heading ${shown}.`,
    names.length > 0 ? `Use one of its headings: ${listed(names)}.` : "It has no headings: use the whole note.",
    { path: note.path, trust: note.trust },
  );
}
