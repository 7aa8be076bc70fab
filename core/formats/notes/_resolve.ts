// Finds the file that a link leads to, as Obsidian does, or else as Logseq or a site generator would.
import { type Candidates, foldPath, linkKey, normalized } from "./_link_keys.ts";
import { logseqNameOf, resolveInLogseq } from "./_logseq.ts";
import { resolveOnSite, siteKeysOf } from "./_site_links.ts";
import { folderOf, isMarkdown } from "./names.ts";
import type { Link } from "./types.ts";

type Target = Pick<Link, "target" | "syntax">;

/** With fewer files of one name than this, resolving a link again is as cheap as caching it. */
const MIN_CANDIDATES_TO_CACHE = 8;

/** The keys of all links that could lead to a file. */
export function keysLeadingTo(path: string): string[] {
  const names = [path, logseqNameOf(path) ?? path];
  return [...new Set([...names.map(linkKey), ...siteKeysOf(path)])];
}

/** The places that a target names outright, best first. Markdown links are relative before all, as on the web. */
function exactPlaces({ target, syntax }: Target, fromPath: string): string[] {
  if (target.startsWith("/")) return [normalized(target)];
  const relative = normalized(folderOf(fromPath) + target);
  if (/^\.\.?\//.test(target)) return [relative];
  return syntax === "wiki" ? [normalized(target), relative] : [relative, normalized(target)];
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

/** The exact path, else the linking note's folder, else the shortest path that ends so. */
function resolveByName(link: Target, fromPath: string, candidates: Candidates): string | undefined {
  const { target } = link;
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

/** The file that a link leads to. */
export function resolveLink(link: Target, fromPath: string, candidates: Candidates): string | undefined {
  const { target, syntax } = link;
  if (target === "") return fromPath;
  const byName = target.endsWith("/") ? undefined : resolveByName(link, fromPath, candidates);
  if (byName !== undefined) return byName;
  return syntax === "wiki" ? resolveInLogseq(target, candidates) : resolveOnSite(target, fromPath, candidates);
}

/** Equal for links that resolve alike. Only a wikilink leads to the same file from every note of a folder. */
export function resolutionKey({ target, syntax }: Target, fromPath: string): string {
  return `${syntax}\0${target}\0${syntax === "wiki" ? folderOf(fromPath) : fromPath}`;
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
    const resolve = (): string | undefined => resolveLink(link, fromPath, (key) => this.#byKey.get(key) ?? []);
    if (link.target === "" || this.candidates(link.target).length < MIN_CANDIDATES_TO_CACHE) return resolve();
    return this.#cache.getOrInsertComputed(resolutionKey(link, fromPath), resolve);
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
