// The names that must not leave, and the places where a text spells one.
import { terms } from "./mod.ts";
import { type Span, splitAtCaseChanges, type Token, tokensOf, unescapedTokensOf } from "./word_spans.ts";

/** A longer name is matched by its first words. */
const MAX_NAME_WORDS = 32;
/** The most letters by which a name is told from other text at its start. */
const PREFIX_LENGTH = 3;

/** Names such as "A" or "2026-03-14" tell nothing by themselves. Links to their notes are hidden all the same. */
function isDistinctive(name: string): boolean {
  return terms(name).some((term) => /\p{L}{2}|[^\0-\x7f]|\p{L}\d|\d\p{L}/u.test(term));
}

/** A name is its letters, so `Project Heron`, `project-heron` and `ProjectHeron` are one. */
export class PrivateNames {
  readonly #names = new Set<string>();
  readonly #prefixes = new Set<string>();
  #longest = 0;

  add(name: string): void {
    if (!isDistinctive(name)) return;
    const letters = tokensOf(name).slice(0, MAX_NAME_WORDS).map(({ key }) => key).join("");
    this.#names.add(letters);
    this.#prefixes.add(letters.slice(0, PREFIX_LENGTH));
    this.#longest = Math.max(this.#longest, letters.length);
  }

  /** Spans may overlap. */
  mentionsIn(text: string): Span[] {
    if (this.#names.size === 0) return [];
    const spellings = [splitAtCaseChanges(text, tokensOf(text)), unescapedTokensOf(text)];
    return spellings.flatMap((tokens) => this.#find(tokens));
  }

  /** At each token, the longest name that starts there and ends with a token. */
  #find(tokens: Token[]): Span[] {
    return tokens.flatMap(({ start }, first) => {
      let end: number | undefined;
      let letters = "";
      for (let at = first; at < tokens.length && letters.length < this.#longest; at++) {
        letters += tokens[at].key;
        if (this.#names.has(letters)) end = tokens[at].end;
        if (letters.length >= PREFIX_LENGTH && !this.#prefixes.has(letters.slice(0, PREFIX_LENGTH))) break;
      }
      return end === undefined ? [] : [{ start, end }];
    });
  }
}
