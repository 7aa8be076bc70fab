import SearchableMap from "minisearch/SearchableMap";
import { baseName, foldName } from "../notes/mod.ts";

const LONGEST_NAME = 120;

/** Without case, accents, spaces or punctuation. */
function skeleton(name: string): string {
  return foldName(name).normalize("NFD").replace(/[\u0300-\u036f\s\p{P}]+/gu, "").normalize();
}

function digitsOf(text: string): string {
  return text.replace(/\D+/g, "");
}

/** Gives the value whose name is a likely misspelling of what was written. Of equal names, the first wins. */
export function suggester<Value>(named: Iterable<[string, Value]>): (written: string) => Value | undefined {
  const known = new SearchableMap<Value>();
  for (const [name, value] of named) {
    const key = skeleton(name);
    if (key !== "" && key.length <= LONGEST_NAME && !known.has(key)) known.set(key, value);
  }
  function nearest(key: string): Value | undefined {
    if (key === "" || key.length > LONGEST_NAME) return undefined;
    if (known.has(key) || key.length < 5) return known.get(key);
    const swapped = Array.from(key.slice(1), (_, n) => key.slice(0, n) + key[n + 1] + key[n] + key.slice(n + 2));
    const near = [...known.fuzzyGet(key, key.length < 12 ? 1 : 2)].sort(([, a], [, b]) => a[1] - b[1]);
    // Another number is another thing, such as the next day's note, and no misspelling.
    const best = [...swapped.filter((other) => known.has(other)), ...near.map(([other]) => other)]
      .find((other) => digitsOf(other) === digitsOf(key));
    return best === undefined ? undefined : known.get(best);
  }
  const answers = new Map<string, Value | undefined>();
  return (written) => answers.getOrInsertComputed(skeleton(written), nearest);
}

/** Each file under its name, and an attachment also without its extension. */
export function* fileNames(paths: string[]): Generator<[string, string]> {
  for (const path of paths) yield [baseName(path), path];
  for (const path of paths) yield [baseName(path).replace(/\.\w+$/, ""), path];
}
