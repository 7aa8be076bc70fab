// Finds the name that a misspelled one probably means.
import SearchableMap from "minisearch/SearchableMap";
import { baseName, foldName } from "../../formats/notes/mod.ts";

const MAX_NAME_LENGTH = 120;
/** A shorter name is one typo away from too many others, so it must match exactly. */
const MIN_LENGTH_FOR_ONE_TYPO = 5;
const MIN_LENGTH_FOR_TWO_TYPOS = 12;

export type Suggester<Value> = (written: string) => Value | undefined;

/** Without case, accents, spaces or punctuation. */
function searchKeyOf(name: string): string {
  return foldName(name).normalize("NFD").replace(/[\u0300-\u036f\s\p{P}]+/gu, "").normalize();
}

function digitsOf(text: string): string {
  return text.replace(/\D+/g, "");
}

/**
 * A name is compared only with those in its two buckets, because a misspelling nearly always keeps the start or the end.
 * The digits must be equal too: a different number means a different note, such as the next day's.
 */
function bucketsOf(key: string): string[] {
  const digits = digitsOf(key);
  return [`${key.slice(0, 2)}<${digits}`, `${key.slice(-2)}>${digits}`];
}

/** Looks up the value whose name is closest to what was written. Of equal names, the first wins. */
export function suggester<Value>(named: Iterable<[string, Value]>): Suggester<Value> {
  const known = new Map<string, Value>();
  const buckets = new Map<string, SearchableMap<Value>>();
  for (const [name, value] of named) {
    const key = searchKeyOf(name);
    if (key === "" || key.length > MAX_NAME_LENGTH || known.has(key)) continue;
    known.set(key, value);
    for (const bucket of bucketsOf(key)) buckets.getOrInsertComputed(bucket, () => new SearchableMap()).set(key, value);
  }

  function nearest(key: string): Value | undefined {
    if (key.length > MAX_NAME_LENGTH) return undefined;
    if (known.has(key) || key.length < MIN_LENGTH_FOR_ONE_TYPO) return known.get(key);
    // Two swapped letters are one typo, but edit distance would count two.
    for (let index = 0; index < key.length - 1; index++) {
      const swapped = key.slice(0, index) + key[index + 1] + key[index] + key.slice(index + 2);
      if (known.has(swapped) && digitsOf(swapped) === digitsOf(key)) return known.get(swapped);
    }
    const maxDistance = key.length < MIN_LENGTH_FOR_TWO_TYPOS ? 1 : 2;
    let best: { value: Value; distance: number } | undefined;
    for (const bucket of bucketsOf(key)) {
      const matches = buckets.get(bucket)?.fuzzyGet(key, maxDistance).values() ?? [];
      for (const [value, distance] of matches) {
        if (!best || distance < best.distance) best = { value, distance };
      }
    }
    return best?.value;
  }

  const answers = new Map<string, Value | undefined>();
  return (written) => answers.getOrInsertComputed(searchKeyOf(written), nearest);
}

/** Each file under its name, and an attachment also without its extension. */
export function* fileNames(paths: string[]): Generator<[string, string]> {
  for (const path of paths) yield [baseName(path), path];
  for (const path of paths) yield [baseName(path).replace(/\.\w+$/, ""), path];
}
