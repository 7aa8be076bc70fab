// The keys by which links and files are looked up, and the paths that a link's target spells.
import { baseName, foldName } from "./names.ts";

/** Obsidian reads a no-break space in a path as a plain one. */
export function foldPath(path: string): string {
  return foldName(path).replace(/[\u00a0\u202f]/g, " ");
}

/** What a file and the links that name it have in common. `keysLeadingTo` adds those of its other names. */
export function linkKey(targetOrPath: string): string {
  return foldPath(baseName(targetOrPath.endsWith("/") ? targetOrPath.slice(0, -1) : targetOrPath));
}

/** Applies `.` and `..`. As in Obsidian and on the web, a step up from the top stays at the top. */
export function normalized(path: string): string {
  if (!/(?:^|\/)\.{0,2}(?:\/|$)/.test(path)) return path;
  const parts = [];
  for (const part of path.split("/")) {
    if (part === "..") parts.pop();
    else if (part !== "" && part !== ".") parts.push(part);
  }
  return parts.join("/");
}

/** How to get from a folder, which is empty or ends in a slash, to a path. */
export function relativePath(folder: string, toPath: string): string {
  const from = folder.split("/").slice(0, -1);
  const to = toPath.split("/");
  let shared = 0;
  while (shared < from.length && shared < to.length - 1 && from[shared] === to[shared]) shared++;
  return "../".repeat(from.length - shared) + to.slice(shared).join("/");
}

/** Gives the files that have a `linkKey`, in any order. */
export type Candidates = (key: string) => readonly string[];
