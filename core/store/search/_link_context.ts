// The words around a link, and how well they answer the rest of a question.
import { ENGLISH } from "../index/languages.ts";
import { fold, indexOfWord, type ResolvedLink } from "../index/mod.ts";
import type { Term } from "./_terms.ts";

/** In characters, each way from the link. */
const MAX_REACH = 160;
const MAX_LIST_LINES = 40;
const MAX_LEAD_IN_LENGTH = 80;
/** From this length, a stem is taken to start only words of its family: "advis" for "advises" and "advisor". */
const MIN_STEM_LENGTH = 4;

const LIST_ITEM = /^\s*(?:[-*+]|\d+[.)])\s/;
const SENTENCE_END = /[.!?](?=\s+[^a-z\s])|[。！？]/g;

export function sentenceAround(link: ResolvedLink, line: string): string {
  const start = Math.max(0, line.indexOf(link.target));
  const end = start + link.target.length;
  const before = line.slice(Math.max(0, start - MAX_REACH), start).split(SENTENCE_END).at(-1);
  const [after] = line.slice(end, end + MAX_REACH).split(SENTENCE_END, 1);
  return (before + line.slice(start, end) + after).trim().toWellFormed();
}

/** The heading or the line that introduces the list in which a line stands: "Guests:" says what its links are. */
export function leadIn(lines: string[], at: number): string {
  for (let above = at - 1; above >= Math.max(0, at - MAX_LIST_LINES); above--) {
    const line = lines[above];
    if (!line.trim() || LIST_ITEM.test(line)) continue;
    const introduces = line.startsWith("#") || LIST_ITEM.test(lines[at] ?? "");
    return introduces && line.length <= MAX_LEAD_IN_LENGTH ? line.trim() : "";
  }
  return "";
}

/** Gives the weight of those of the terms that a text holds, in any form or as a word of the same family. */
export function termWeigher(terms: Term[]): (text: string) => number {
  const stems = terms.map(({ word }) => ENGLISH.stem(word));
  return (text) => {
    const folded = fold(text);
    const held = terms.filter(({ word, forms }, at) =>
      [{ word }, ...forms].some((form) => indexOfWord(folded, form.word, 0) >= 0) || startsAWord(folded, stems[at])
    );
    return held.reduce((total, { idf }) => total + idf, 0);
  };
}

function startsAWord(folded: string, stem: string): boolean {
  if (stem.length < MIN_STEM_LENGTH) return false;
  const at = folded.indexOf(stem);
  return at === 0 || (at > 0 && !/[a-z]/.test(folded[at - 1]));
}
