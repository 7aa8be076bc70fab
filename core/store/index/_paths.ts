// Paths as the index holds them: relative to the root, with each folder ending in a slash.
import { folderOf, isMarkdown } from "../../formats/notes/names.ts";
import type { IndexScope } from "./types.ts";

/** True when the file, or a folder above it, has a name that starts with a dot. */
export function isHidden(path: string): boolean {
  return /(^|\/)\./.test(path);
}

/** By UTF-16 code units, so that the order is the same in every locale. */
export function comparePaths(a: string, b: string): number {
  if (a === b) return 0;
  return a < b ? -1 : 1;
}

export function isNotePath(path: string, scope: IndexScope): boolean {
  return isMarkdown(path) && !scope.generated.includes(path) &&
    scope.noteDirs.some((folder) => folder === "." || path.startsWith(`${folder}/`));
}

export function splitPath(path: string): [folder: string, name: string] {
  const folder = folderOf(path);
  return [folder, path.slice(folder.length)];
}

/** The bounds between which every path under a folder sorts. `0` is the character after `/`. */
export function rangeUnder(folder: string): [first: string, pastLast: string] {
  return [folder, folder ? `${folder.slice(0, -1)}0` : "\u{10ffff}"];
}
