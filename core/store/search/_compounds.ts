// Finds a word inside German compounds: "Versicherung" in "Krankenversicherung".
import { GERMAN } from "../index/languages.ts";
import type { TextReader } from "../index/mod.ts";

export const MIN_COMPOUND_PART = 4;
const MAX_COMPOUND_LENGTH = 48;
const NOUN_ENDINGS = ["", "e", "en", "n", "s", "er"];
/** What may be left of a word that only has a suffix, which makes it no compound. */
const SUFFIX = /^(?:e?s|e?n)?(?:ung|lich|isch|heit|keit|ing|ion|ation|ment|ness|able|ally)[a-z]{0,2}$/;

/** The brain's longer words that end or start with this one, shortest first. */
export function compoundsWith(word: string, reader: TextReader): string[] {
  const bases = new Set([word, GERMAN.stem(word)].filter((base) => base.length >= MIN_COMPOUND_PART));
  const endings = new Set([...bases].flatMap((base) => NOUN_ENDINGS.map((ending) => base + ending)));
  const ending = [...endings].flatMap((last) =>
    reader.wordsEnding(last).filter((other) => other.length - last.length >= MIN_COMPOUND_PART - 1)
  );
  const starting = reader.wordsStarting(word, MAX_COMPOUND_LENGTH).filter((other) => {
    const rest = other.slice(word.length);
    return rest.length >= MIN_COMPOUND_PART && !SUFFIX.test(rest);
  });
  // The last part says what a compound is, so those come first.
  return [ending, starting].flatMap((found) => found.sort((a, b) => a.length - b.length));
}
