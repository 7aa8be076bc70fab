// Finds the notes that a question names.
import { baseName, foldName } from "../../formats/notes/mod.ts";
import { isStopWord } from "../index/languages.ts";
import { fold, holdsPhrase, type NoteRow, type TextReader, words } from "../index/mod.ts";
import { plainWords } from "./_query.ts";
import type { Term } from "./_terms.ts";

const MAX_NAME_TOKENS = 8;
const MAX_TOKENS = 32;
const MAX_NOTES_BY_NAME = 24;
const MAX_NAMED_NOTES = 3;
/** A name with less of the query's weight than this is a word in passing. */
const MIN_SHARE = 0.1;

/** A word, or one character of a script that has no spaces. */
const TOKEN = /[\u2e80-\u9fff]|[^\s\u2e80-\u9fff!-\/:-@[-`{-~¡¿–—‘’“”？，]+/g;
/** What parts a title from its subtitle: "Dune (novel)", "Dune: the film", "Dune - notes". */
const SUBTITLE = /\s[-–—|(]|[:,]\s/;

export interface NamedNote {
  path: string;
  /** The query's terms that make up the name. */
  terms: Set<Term>;
  /** Their part of the query's weight, from 0 to 1. */
  share: number;
  isWholeQuery: boolean;
}

/** Best first. `hits` are the notes that the query's words found, which may be named in part or with other punctuation. */
export function namedNotes(reader: TextReader, text: string, terms: Term[], hits: NoteRow[]): NamedNote[] {
  const folded = fold(text);
  const exact = reader.links.named(runsOfTokens(text), MAX_NOTES_BY_NAME);
  const loose = hits.flatMap(({ path, title }) => {
    const names = new Set([title, title.split(SUBTITLE)[0], baseName(path)]);
    return [...names].filter((name) => isIn(folded, name)).map((name): [string, string] => [name, path]);
  });
  const queryWords = plainWords(text);
  const totalWeight = weightOf(terms);
  const found = [...exact, ...loose].map(([name, path]): NamedNote => {
    const nameWords = new Set(words(name));
    const inName = terms.filter((term) => nameWords.has(term.word));
    const isWholeQuery = queryWords.every((word) => nameWords.has(word));
    return { path, terms: new Set(inName), share: weightOf(inName) / totalWeight, isWholeQuery };
  });

  const named: NamedNote[] = [];
  for (const note of found.filter(({ share }) => share >= MIN_SHARE).sort((a, b) => b.share - a.share)) {
    // "Helix Labs" does not also name "Helix".
    const isCovered = (other: NamedNote): boolean =>
      other.path === note.path || (note.terms.size < other.terms.size && note.terms.isSubsetOf(other.terms));
    if (!named.some(isCovered)) named.push(note);
  }
  return named.slice(0, MAX_NAMED_NOTES);
}

export function weightOf(terms: Term[]): number {
  return terms.reduce((total, { idf }) => total + idf, 0);
}

function isIn(foldedQuery: string, name: string): boolean {
  const phrase = plainWords(name);
  return phrase.length > 0 && holdsPhrase(foldedQuery, phrase);
}

/** Every run of a few words of the query, as typed, longest first. */
function runsOfTokens(text: string): string[] {
  const folded = foldName(text);
  const tokens = folded.matchAll(TOKEN).take(MAX_TOKENS).toArray();
  const runs = tokens.flatMap((first, at) =>
    tokens.slice(at, at + MAX_NAME_TOKENS).map((last) => folded.slice(first.index, last.index + last[0].length))
  );
  return runs.filter((run) => !isStopWord(run)).sort((a, b) => b.length - a.length);
}
