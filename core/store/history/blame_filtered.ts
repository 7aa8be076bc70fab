// Blame for a file under a filter. Git would compare what it stores, such as ciphertext, so this compares the texts.
import { decode } from "../../base/files.ts";
import { readPlainBlobs } from "../../base/git/filters.ts";
import type { Git } from "../../base/git/git.ts";
import { hunksBetween, splitLines, withoutLineEnding } from "../../formats/merge/lines.ts";
import type { Entry, History } from "./history.ts";

/** For each line of `lines`, its place in `other`, when it is there too. */
function placesIn(other: string[], lines: string[]): (number | undefined)[] {
  const places: (number | undefined)[] = [];
  let at = 0;
  for (const { baseStart, baseEnd, otherEnd } of hunksBetween(other, lines)) {
    while (at < baseStart) places.push(at++);
    while (places.length < otherEnd) places.push(undefined);
    at = baseEnd;
  }
  while (at < other.length) places.push(at++);
  return places;
}

function linesOf(text: string): string[] {
  return splitLines(text).map(withoutLineEnding);
}

/** Each line of `text`, with the latest commit that added it. A line that is not committed has none. */
export async function authorsOfFiltered(
  git: Git,
  history: History,
  path: string,
  text: string,
): Promise<{ text: string; entry?: Entry }[]> {
  const versions = new Map<string, string[]>();
  async function linesAt(blob: string | undefined, pathThen: string): Promise<string[]> {
    if (blob === undefined) return [];
    const known = versions.get(blob);
    if (known) return known;
    const texts = await readPlainBlobs(git, [{ blob, path: pathThen }]);
    return versions.getOrInsert(blob, linesOf(decode(texts.get(blob) ?? new Uint8Array())));
  }

  const lines = linesOf(text.replace(/^\ufeff/, ""));
  const atHead = await git.maybe(["rev-parse", "--quiet", "--verify", `HEAD:${path}`]);
  const committed = placesIn(await linesAt(atHead, path), lines);
  const pending = new Set(lines.keys().filter((line) => committed[line] !== undefined));
  const authors = new Map<number, Entry>();
  for (const { entry, change } of history.changesTo(path)) {
    if (pending.size === 0) break;
    const after = await linesAt(change.after, change.path);
    const earlierPlaces = placesIn(await linesAt(change.before, change.from ?? change.path), after);
    for (const [line, place] of placesIn(after, lines).entries()) {
      if (!pending.has(line) || place === undefined || earlierPlaces[place] !== undefined) continue;
      authors.set(line, entry);
      // An undo writes nothing of its own, so the search goes on for whoever wrote the line first.
      if (entry.reverts.length === 0) pending.delete(line);
    }
  }
  return lines.map((text, line) => ({ text, entry: authors.get(line) }));
}
