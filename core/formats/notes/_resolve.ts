// Finds the file that a link leads to, as Obsidian does.
import { baseName, folderOf, foldName, isMarkdown } from "./names.ts";
import type { Link } from "./types.ts";

type Target = Pick<Link, "target" | "syntax">;

/** With fewer files of one name than this, resolving a link again is as cheap as caching it. */
const MIN_CANDIDATES_TO_CACHE = 8;

/** Obsidian reads a no-break space in a path as a plain one. */
function foldPath(path: string): string {
  return foldName(path).replace(/[\u00a0\u202f]/g, " ");
}

/** What a file and every link that could lead to it have in common. */
export function linkKey(targetOrPath: string): string {
  return foldPath(baseName(targetOrPath));
}

/** Applies `.` and `..`. Undefined when the path leaves the root. */
function normalized(path: string): string | undefined {
  if (!/(?:^|\/)\.{0,2}\//.test(path)) return path;
  const parts = [];
  for (const part of path.split("/")) {
    if (part === "..") {
      if (parts.length === 0) return undefined;
      parts.pop();
    } else if (part !== "" && part !== ".") {
      parts.push(part);
    }
  }
  return parts.join("/");
}

/** The places that a target names outright, best first. Markdown links are relative before all, as on the web. */
function exactPlaces({ target, syntax }: Target, fromPath: string): (string | undefined)[] {
  if (target.startsWith("/")) return [normalized(target)];
  const relative = normalized(folderOf(fromPath) + target);
  if (/^\.\.?\//.test(target)) return [relative];
  return syntax === "markdown" ? [relative, normalized(target)] : [normalized(target), relative];
}

function shorterPath(one: string, other: string): string {
  if (one.length !== other.length) return one.length < other.length ? one : other;
  return one < other ? one : other;
}

/** The shortest path, among those spelled exactly as the link is when there are any. */
function bestMatch(paths: readonly string[], written: string): string | undefined {
  if (paths.length < 2) return paths[0];
  const sameSpelling = paths.filter((path) => path.endsWith(`${written}.md`) || path.endsWith(written));
  return (sameSpelling.length > 0 ? sameSpelling : paths).reduce(shorterPath);
}

/**
 * The file that a link leads to: the exact path, else the linking note's folder, else the shortest path that ends so.
 * `candidates` gives the paths that have a `linkKey`, in any order.
 */
export function resolveLink(
  link: Target,
  fromPath: string,
  candidates: (key: string) => readonly string[],
): string | undefined {
  const { target } = link;
  if (target === "") return fromPath;
  const paths = candidates(linkKey(target));
  if (paths.length === 0) return undefined;
  if (paths.length === 1 && isMarkdown(paths[0]) && !target.includes("/")) return paths[0];
  const folded = paths.map(foldPath);
  function pick(name: string, test: (path: string, name: string) => boolean): string | undefined {
    const wanted = foldPath(name);
    const note = bestMatch(paths.filter((_, index) => test(folded[index], `${wanted}.md`)), name);
    if (note !== undefined || !wanted.includes(".")) return note;
    // The name has an extension of its own.
    return bestMatch(paths.filter((_, index) => test(folded[index], wanted)), name);
  }
  for (const place of exactPlaces(link, fromPath)) {
    const found = place && pick(place, (path, name) => path === name);
    if (found) return found;
  }
  return pick(`/${target}`, (path, name) => path.endsWith(name));
}

/** Resolves links among a set of files held in memory. */
export class LinkResolver {
  readonly #byKey = new Map<string, string[]>();
  /** Answers for names that many files share, which would otherwise cost links times files. */
  readonly #cache = new Map<string, string | undefined>();

  constructor(paths: Iterable<string>) {
    for (const path of new Set(paths)) this.#byKey.getOrInsert(linkKey(path), []).push(path);
  }

  /** Every file with the name that a target ends in. */
  candidates(targetOrPath: string): readonly string[] {
    return this.#byKey.get(linkKey(targetOrPath)) ?? [];
  }

  resolve(link: Target, fromPath: string): string | undefined {
    const paths = this.candidates(link.target);
    if (paths.length < MIN_CANDIDATES_TO_CACHE || link.target === "") return resolveLink(link, fromPath, () => paths);
    const key = `${link.syntax}\0${folderOf(fromPath)}\0${link.target}`;
    return this.#cache.getOrInsertComputed(key, () => resolveLink(link, fromPath, () => paths));
  }

  add(path: string): void {
    this.#byKey.set(linkKey(path), [...this.candidates(path).filter((other) => other !== path), path]);
    this.#cache.clear();
  }

  remove(path: string): void {
    this.#byKey.set(linkKey(path), this.candidates(path).filter((other) => other !== path));
    this.#cache.clear();
  }
}
