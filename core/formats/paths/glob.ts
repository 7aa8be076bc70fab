import { foldName } from "../notes/mod.ts";

/** Goes back only to the latest star, so no pattern takes more than its length times the text's. */
function matchesWithStars(
  pattern: ArrayLike<string>,
  items: ArrayLike<string>,
  star: string,
  matchesOne: (part: string, item: string) => boolean,
): boolean {
  let part = 0;
  let item = 0;
  let lastStar = -1;
  let resumeAt = 0;
  while (item < items.length) {
    if (pattern[part] === star) {
      lastStar = part;
      resumeAt = item;
      part++;
    } else if (part < pattern.length && matchesOne(pattern[part], items[item])) {
      part++;
      item++;
    } else if (lastStar >= 0) {
      // Let the latest star take one more item, and try again from there.
      resumeAt++;
      item = resumeAt;
      part = lastStar + 1;
    } else {
      return false;
    }
  }
  while (pattern[part] === star) part++;
  return part === pattern.length;
}

function matchesName(pattern: string, name: string): boolean {
  return matchesWithStars(pattern, name, "*", (wanted, found) => wanted === "?" || wanted === found);
}

function partsOf(glob: string): string[] {
  return foldName(glob).split(/[\\/]/).filter((part) => part !== "" && part !== ".");
}

/** `*` and `?` stay within a name, and `**` is any number of folders. Case and Unicode form do not count. */
export function globMatcher(globs: string[]): (path: string) => boolean {
  const patterns = globs.map(partsOf);
  if (patterns.length === 0) return () => false;
  function matches(path: string): boolean {
    const names = foldName(path).split("/");
    return patterns.some((pattern) => matchesWithStars(pattern, names, "**", matchesName));
  }
  const cache = new Map<string, boolean>();
  return (path) => cache.getOrInsertComputed(path, matches);
}

function ignoreRuleToGlob(rule: string): string {
  const isAnchored = /[\\/]./.test(rule);
  return isAnchored ? `${rule}/**` : `**/${rule}/**`;
}

/** As in `.gitignore`: a folder takes all that is under it, and a name without a slash counts at any depth. */
export function ignoreMatcher(globs: string[]): (path: string) => boolean {
  return globMatcher(globs.filter(Boolean).map(ignoreRuleToGlob));
}
