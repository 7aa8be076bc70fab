import { ENGLISH, isStopWord } from "./languages.ts";
import { splitCamelCase, words } from "./words.ts";

const LATIN_WORD = /[A-Za-z\d]{1,64}/g;

/** The terms of a text, for comparing it with another: folded, stemmed, and without stop words. */
export function terms(text: string): string[] {
  return words(text).filter((word) => !isStopWord(word)).map(ENGLISH.stem);
}

/** A text's word for each of its terms, since a stem is not fit to show. */
export function wordsByTerm(text: string): Map<string, string> {
  return new Map(words(text).map((word) => [ENGLISH.stem(word), word]));
}

/** Its terms, and the parts of names such as `getTasks`: a short text has no other words to be found by. */
export function memoryTerms(text: string): string[] {
  const whole = terms(text);
  const known = new Set(whole);
  const parts = (text.match(LATIN_WORD) ?? []).map(splitCamelCase)
    .filter((split) => split.length > 1)
    .flat();
  return [...whole, ...terms(parts.join(" ")).filter((term) => !known.has(term))];
}
