import SearchableMap from "minisearch/SearchableMap";
import { baseName, foldName } from "../../formats/notes/mod.ts";

const LONGEST_NAME = 120;

/** Without case, accents, spaces or punctuation. */
function skeleton(name: string): string {
  return foldName(name).normalize("NFD").replace(/[\u0300-\u036f\s\p{P}]+/gu, "").normalize();
}

function digitsOf(text: string): string {
  return text.replace(/\D+/g, "");
}

/**
 * A name is compared only with those on its two shelves: a misspelling nearly always keeps the start or the end. Another
 * number is another thing, such as the next day's note, and no misspelling.
 */
function shelvesOf(key: string): string[] {
  const digits = digitsOf(key);
  return [`${key.slice(0, 2)}<${digits}`, `${key.slice(-2)}>${digits}`];
}

/** Gives the value whose name is a likely misspelling of what was written. Of equal names, the first wins. */
export function suggester<Value>(named: Iterable<[string, Value]>): (written: string) => Value | undefined {
  const known = new Map<string, Value>();
  const shelves = new Map<string, SearchableMap<Value>>();
  for (const [name, value] of named) {
    const key = skeleton(name);
    if (key === "" || key.length > LONGEST_NAME || known.has(key)) continue;
    known.set(key, value);
    for (const shelf of shelvesOf(key)) shelves.getOrInsertComputed(shelf, () => new SearchableMap()).set(key, value);
  }
  function nearest(key: string): Value | undefined {
    if (key.length > LONGEST_NAME) return undefined;
    if (known.has(key) || key.length < 5) return known.get(key);
    for (let n = 0; n < key.length - 1; n++) {
      const swapped = key.slice(0, n) + key[n + 1] + key[n] + key.slice(n + 2);
      if (known.has(swapped) && digitsOf(swapped) === digitsOf(key)) return known.get(swapped);
    }
    const slips = key.length < 12 ? 1 : 2;
    const near = shelvesOf(key).flatMap((shelf) => [...shelves.get(shelf)?.fuzzyGet(key, slips).values() ?? []]);
    return near.sort(([, a], [, b]) => a - b)[0]?.[0];
  }
  const answers = new Map<string, Value | undefined>();
  return (written) => answers.getOrInsertComputed(skeleton(written), nearest);
}

/** Each file under its name, and an attachment also without its extension. */
export function* fileNames(paths: string[]): Generator<[string, string]> {
  for (const path of paths) yield [baseName(path), path];
  for (const path of paths) yield [baseName(path).replace(/\.\w+$/, ""), path];
}
