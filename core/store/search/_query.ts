// Reads a query: its words, quoted phrases, dates and language.
import { type Day, parseDay } from "../../formats/notes/mod.ts";
import { isStopWord, type Language, languageOf } from "../index/languages.ts";
import { dictionaryWords, fold, isPair, isUnspaced, words } from "../index/mod.ts";
import { type Expression, wantedParts } from "./_operators.ts";
import { type NamedPeriod, periodOfDate, relativePeriod } from "./periods.ts";

/** A longer query, such as a whole note, is cut down to the words that it repeats most. */
const MAX_QUERY_WORDS = 64;
const MAX_QUERY_LENGTH = 20_000;
const MAX_PHRASES = 8;
/** In words. The rest of a longer phrase still counts, but need not stand in order. */
const MAX_PHRASE_WORDS = 50;
const MAX_DATES = 4;
/** In a longer text, a time is mentioned rather than asked for. */
const MAX_LENGTH_WITH_PERIOD = 400;
/** A day is often written about a little later. */
const DAYS_UNTIL_WRITTEN = 7;
/** Cutting text into words by dictionary is slow. */
const MAX_SEGMENTED_LENGTH = 1_000;

/** One Korean syllable and a particle, as in 책을. */
const SYLLABLE_WITH_PARTICLE = /^[가-힣](?:[은는이가을를의에도와과로만]|에서|으로)$/;

/** What may be a day or a month, in the spellings that `parseDay` knows. */
const DATE = new RegExp(
  [
    String.raw`\b\d{4}(?:[/.]\d\d?[/.]\d\d?\b|-\d-\d\d?\b|-\d\d-\d\b|年\d\d?月(?:\d\d?日)?)`,
    String.raw`\b\d\d?[-/.]\d\d?[-/.]\d{4}\b`,
    String.raw`\b(?:\d\d?(?:st|nd|rd|th)? (?:de |of )?)?[a-z]{3,9}\.?,? (?:de |\d\d?(?:st|nd|rd|th)?,? )?\d{4}\b`,
  ].join("|"),
  "g",
);

export interface Query {
  text: string;
  /** In the order typed. */
  words: string[];
  /** Parts of identifiers, which are neither inflected nor corrected. */
  literal: Set<string>;
  /** The days and months that it names in another spelling, as `2024-03-09` or `2024-03`. */
  dates: string[];
  /** The words of each quoted phrase. */
  phrases: string[][];
  /** True when nothing stands outside the quotes. */
  onlyPhrases: boolean;
  language?: Language;
  /** False for a text that was not typed as a query, such as a whole note. */
  isTyped: boolean;
  /** The time that it names. */
  period?: NamedPeriod;
  /** What every hit must pass. */
  operators?: Expression;
  /** False when passing the operators is enough to be a hit. */
  needsWords: boolean;
}

/** The words of a text as a phrase compares them. */
export function plainWords(text: string): string[] {
  return words(text).filter((word) => !isPair(word));
}

/** `readQuotes` is off for text that was not typed as a query, where quotation marks ask for nothing. */
export function parseQuery(whole: string, readQuotes: boolean): Query {
  const text = whole.slice(0, MAX_QUERY_LENGTH);
  const all = words(text);
  const pieces = readQuotes ? text.split(/["“”]/) : [text];
  // A quotation mark that is never closed starts no phrase.
  const isQuoted = (at: number): boolean => at % 2 === 1 && at < pieces.length - 1;
  const phrases = pieces.filter((_, at) => isQuoted(at)).map(plainWords).filter((phrase) => phrase.length > 0);
  const significant = significantWords(text, all);
  const identifiers = all.filter((word) => /[_.:/]/.test(word));
  return {
    text,
    words: mostRepeated(significant.length > 0 ? significant : all),
    literal: new Set(identifiers.flatMap((pair) => pair.split(/[_.:/]/))),
    dates: /\d{4}/.test(text) ? datesIn(fold(text)) : [],
    phrases: phrases.slice(0, MAX_PHRASES).map((phrase) => phrase.slice(0, MAX_PHRASE_WORDS)),
    onlyPhrases: pieces.every((piece, at) => isQuoted(at) || !piece.trim()),
    language: languageOf(all),
    isTyped: readQuotes,
    needsWords: true,
  };
}

/** The words that stand by themselves are ranked as ever, and one of them is enough. All else must be passed. */
export function parseWithOperators(expression: Expression): Query {
  const items = expression.kind === "all" ? expression.items : [expression];
  const loose = items.filter((item) => item.kind === "text" && !item.quoted);
  const texts = wantedParts(expression).flatMap((part) => {
    if (part.kind === "text") return [part.text];
    // So that the passage shown is the task.
    return loose.length === 0 && part.kind === "field" && part.field.startsWith("task") ? [part.value] : [];
  });
  const operators: Expression = { kind: "all", items: items.filter((item) => !loose.includes(item)) };
  const query = parseQuery(texts.join(" "), true);
  return { ...query, operators, needsWords: loose.length > 0 && query.words.length > 0 };
}

/** The time that a query names, from the standpoint of `today`. */
export function periodIn({ text, dates }: Query, today: Day): NamedPeriod | undefined {
  if (text.length > MAX_LENGTH_WITH_PERIOD) return undefined;
  if (dates.length > 0) return { ...periodOfDate(dates[0]), text: "", slack: [0, DAYS_UNTIL_WRITTEN] };
  return relativePeriod(fold(text.replace(/["“][^"“”]*["”]/g, " ")), today);
}

/** Leaves out stop words, and characters that are only a part of a word. */
function significantWords(text: string, all: string[]): string[] {
  const standalone = standaloneCharacters(text, all);
  // "IT" is no stop word, unless the whole query is in capitals.
  const acronyms = new Set(/[a-z]/.test(text) ? text.match(/\b[A-Z]{2,}\b/g)?.map(fold) : []);
  return all.filter((word) => {
    const isPartOfWord = isUnspaced(word) && !isPair(word) && !standalone.has(word);
    if (isPartOfWord) return false;
    return !isStopWord(word) || acronyms.has(word);
  });
}

function datesIn(folded: string): string[] {
  const candidates = folded.match(DATE) ?? [];
  return candidates.flatMap((text) => parseDay(text) ?? parseMonth(text) ?? []).slice(0, MAX_DATES);
}

function parseMonth(text: string): string | undefined {
  const firstDay = parseDay(`1 ${text}`) ?? parseDay(`${text}1日`);
  return firstDay?.slice(0, "YYYY-MM".length);
}

/** A query as the name of a note: without the brackets, quotes, `.md` or question mark around it. */
export function bareName(text: string): string {
  return text
    .replace(/^[\s"“'‘「《[¿]+/, "")
    .replace(/(?<![\s"”'’」》\]?？])[\s"”'’」》\]?？]+$/, "")
    .replace(/\.md$/i, "");
}

/** What a question is about: "who is Ada King" without "who is". */
export function subjectOf(name: string): string {
  const parts = name.split(" ");
  const start = parts.findIndex((part) => !isStopWord(fold(part)));
  return start > 0 ? parts.slice(start).join(" ") : name;
}

/** Unspaced text is matched by pairs of characters. These are the single ones that may be words by themselves. */
function standaloneCharacters(text: string, all: string[]): Set<string> {
  if (!all.some(isUnspaced)) return new Set();
  const found = dictionaryWords(fold(text.slice(0, MAX_SEGMENTED_LENGTH))).map(({ segment }) => segment);
  const stems = found.filter((word) => SYLLABLE_WITH_PARTICLE.test(word)).map((word) => word[0]);
  return new Set([...found, ...stems]);
}

function mostRepeated(all: string[]): string[] {
  const groups = Map.groupBy(all, (word) => word);
  if (groups.size <= MAX_QUERY_WORDS) return [...groups.keys()];
  const ranked = [...groups].sort(([a, usesOfA], [b, usesOfB]) =>
    usesOfB.length - usesOfA.length || b.length - a.length
  );
  return ranked.slice(0, MAX_QUERY_WORDS).map(([word]) => word);
}
