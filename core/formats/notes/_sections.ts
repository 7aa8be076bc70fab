import { Problem } from "../../base/problem.ts";
import { foldName } from "./names.ts";
import type { Heading, Note } from "./types.ts";

type Outline = Pick<Heading, "level" | "text">;

/** A heading's name is repeated in the path of each one under it, so only this much of it counts there. */
const LONGEST_KEY = 100;

/** Headings match as in Obsidian: punctuation and repeated spaces do not count. Nor do the hyphens of a web slug. */
function looseKey(text: string): string {
  return foldName(text).replace(/[\s!-/:-@[-`{-~\p{P}]+/gu, "") || text.trim();
}

function exactKey(text: string): string {
  return foldName(text).trim();
}

/** The headings named by the last part that lie, at any depth, under headings named by the parts before it. */
function matchPath<Item extends Outline>(headings: Item[], parts: string[], key: (text: string) => string): Item[] {
  const wanted = parts.map(key);
  const open: { level: number; matched: number }[] = [];
  return headings.filter(({ level, text }) => {
    while (open.length > 0 && open.at(-1)!.level >= level) open.pop();
    const above = open.at(-1)?.matched ?? 0;
    const hit = key(text) === wanted[above];
    const isLast = above === wanted.length - 1;
    open.push({ level, matched: hit && !isLast ? above + 1 : above });
    return hit && isLast;
  });
}

/** Every way to name each heading by way of some of those above it. With six levels there are at most 32. */
function headingPaths(headings: Outline[]): Set<string> {
  const paths = new Set<string>();
  const open: { level: number; prefixes: string[] }[] = [{ level: 0, prefixes: [""] }];
  for (const { level, text } of headings) {
    while (open.at(-1)!.level >= level) open.pop();
    const { prefixes } = open.at(-1)!;
    const key = looseKey(text).slice(0, LONGEST_KEY);
    const own = prefixes.map((prefix) => `${prefix}\n${key}`);
    for (const path of own) paths.add(path);
    open.push({ level, prefixes: prefixes.concat(own) });
  }
  return paths;
}

/** Prepares a note for many questions about its anchors. */
export function anchorTest(note: { headings: Outline[]; blockIds: string[] }): (anchor: string) => boolean {
  const blocks = new Set(note.blockIds.map(foldName));
  const names = new Set(note.headings.map(({ text }) => looseKey(text)));
  let paths: Set<string> | undefined;
  return (anchor) => {
    if (anchor.startsWith("^")) return blocks.has(foldName(anchor.slice(1)));
    if (names.has(looseKey(anchor))) return true;
    if (!anchor.includes("#")) return false;
    const parts = anchor.split("#").filter((part) => part.trim());
    const path = parts.map((part) => `\n${looseKey(part).slice(0, LONGEST_KEY)}`).join("");
    return path === "" || (paths ??= headingPaths(note.headings)).has(path);
  };
}

/** Whether `Heading`, `Parent#Child` or `^block` is in the note. */
export function hasAnchor(note: { headings: Outline[]; blockIds: string[] }, anchor: string): boolean {
  return anchorTest(note)(anchor);
}

function listed(items: string[]): string {
  return items.slice(0, 30).join(", ") + (items.length > 30 ? `, and ${items.length - 30} more` : "");
}

function candidatesFor(headings: Heading[], name: string): Heading[] {
  const marks = /^#{1,6}(?=\s)/.exec(name)?.[0];
  const plain = name.replace(/^#+\s*/, "");
  const readings = [[name], [plain], plain.split(" > ").map((part) => part.replace(/^#+\s/, "")), plain.split(/#+/)];
  for (const key of [(text: string): string => text.trim().normalize(), exactKey, looseKey]) {
    for (const parts of readings) {
      const found = matchPath(headings, parts, key);
      const atLevel = found.filter((heading) => heading.level === marks?.length);
      if (found.length > 0) return atLevel.length > 0 ? atLevel : found;
    }
  }
  return [];
}

/** The one heading that `Name`, `## Name`, `Parent#Name` or `Parent > Name` stands for. */
export function findSection(
  note: Pick<Note, "path" | "headings"> & Partial<Pick<Note, "trust">>,
  name: string,
): Heading {
  const found = candidatesFor(note.headings, name.trim());
  if (found.length === 1) return found[0];
  const shown = JSON.stringify(name.slice(0, 200));
  if (found.length > 1) {
    throw new Problem(
      "ambiguous_patch",
      `${note.path} has the heading ${shown} on lines ${listed(found.map(({ line }) => String(line)))}.`,
      "Name the heading above it too, as in Parent#Child. If that is the same too, use the whole note.",
    );
  }
  const names = note.headings.map(({ text }) => JSON.stringify(text.slice(0, 80)));
  throw new Problem(
    "not_found",
    `${note.path} has no heading ${shown}.`,
    names.length > 0 ? `Use one of its headings: ${listed(names)}.` : "It has no headings: use the whole note.",
    { path: note.path, trust: note.trust },
  );
}
