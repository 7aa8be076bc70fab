import { foldName } from "../notes/mod.ts";

/** Goes back only to the latest star, so no pattern takes more than its length times the text's. */
function matchesWithStars(
  pattern: ArrayLike<string>,
  items: ArrayLike<string>,
  star: string,
  matchesOne: (part: string, item: string) => boolean,
): boolean {
  let [part, item, lastStar, resumeAt] = [0, 0, -1, 0];
  while (item < items.length) {
    if (pattern[part] === star) [lastStar, resumeAt] = [part++, item];
    else if (part < pattern.length && matchesOne(pattern[part], items[item])) [part, item] = [part + 1, item + 1];
    else if (lastStar >= 0) [part, item] = [lastStar + 1, ++resumeAt];
    else return false;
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
export function globTest(globs: string[]): (path: string) => boolean {
  const patterns = globs.map(partsOf);
  const answers = new Map<string, boolean>();
  return (path) =>
    patterns.length > 0 && answers.getOrInsertComputed(path, () => {
      const names = foldName(path).split("/");
      return patterns.some((pattern) => matchesWithStars(pattern, names, "**", matchesName));
    });
}

/** As in `.gitignore`: a folder takes all that is under it, and a name without a slash counts at any depth. */
export function ignoreTest(globs: string[]): (path: string) => boolean {
  return globTest(globs.filter(Boolean).map((glob) => `${/[\\/]./.test(glob) ? "" : "**/"}${glob}/**`));
}
