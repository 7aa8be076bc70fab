import { Problem } from "../problem.ts";
import { foldName } from "./_names.ts";
import type { Heading, Note } from "./types.ts";

type Outline = Pick<Heading, "level" | "text">;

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

/** Prepares a note for many questions about its anchors. */
export function anchorTest(note: { headings: Outline[]; blockIds: string[] }): (anchor: string) => boolean {
  const blocks = new Set(note.blockIds.map(foldName));
  const levels: { level: number; key: string }[] = [];
  /** For each heading's name, the names above each heading that has it. */
  const ancestors = new Map<string, string[][]>();
  for (const { level, text } of note.headings) {
    while (levels.length > 0 && levels.at(-1)!.level >= level) levels.pop();
    const key = looseKey(text);
    ancestors.getOrInsert(key, []).push(levels.map((above) => above.key));
    levels.push({ level, key });
  }
  return (anchor) => {
    if (anchor.startsWith("^")) return blocks.has(foldName(anchor.slice(1)));
    if (ancestors.has(looseKey(anchor))) return true;
    const parts = anchor.split("#").filter((part) => part.trim()).map(looseKey);
    const last = parts.pop();
    if (last === undefined) return true;
    return (ancestors.get(last) ?? []).some((above) =>
      above.reduce((matched, key) => matched + Number(key === parts[matched]), 0) === parts.length
    );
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
export function findSection(note: Pick<Note, "path" | "headings">, name: string): Heading {
  const found = candidatesFor(note.headings, name.trim());
  if (found.length === 1) return found[0];
  const shown = JSON.stringify(name.slice(0, 200));
  if (found.length > 1) {
    throw new Problem(
      "ambiguous_patch",
      `${note.path} has the heading ${shown} on lines ${listed(found.map(({ line }) => String(line)))}.`,
      "Name the heading above it too, as in Parent#Child.",
    );
  }
  const names = note.headings.map(({ text }) => JSON.stringify(text.slice(0, 80)));
  throw new Problem(
    "not_found",
    `${note.path} has no heading ${shown}.`,
    names.length > 0 ? `Use one of its headings: ${listed(names)}.` : "It has no headings: use the whole note.",
  );
}
