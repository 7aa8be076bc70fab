import { fold, indexOfWord, type StoredHeading } from "../index/mod.ts";

/** In characters: two or three sentences. */
export const SNIPPET_LENGTH = 280;
/** How much of the body is read for a snippet, since runs of white space shrink. */
const MAX_SOURCE_LENGTH = SNIPPET_LENGTH * 4;
/** How much may come before the first match, and how much when that lets a line or a sentence start the snippet. */
const LEAD = 60;
const MAX_LEAD = 2 * LEAD;
const MAX_HEADING_LENGTH = 120;

const FIRST_STEP = 4_096;
const STEP_DIVISOR = 8;
const MAX_DISTANCE_TO_SPACE = 24;

export interface Excerpt {
  headingPath: string[];
  snippet: string;
}

/** The note's own text around an offset in its folded body, or its opening when there is none. */
export function excerpt(body: string, headings: StoredHeading[], foldedOffset = 0): Excerpt {
  const match = unfoldedOffset(body, foldedOffset);
  const lineStart = match === 0 ? 0 : body.lastIndexOf("\n", match) + 1;
  const start = match - lineStart <= MAX_LEAD ? lineStart : sentenceStart(body, match);
  const ellipsis = start > lineStart ? "…" : "";
  return {
    headingPath: headingsAbove(headings, match),
    snippet: (ellipsis + snippetFrom(body, headings, start, match)).toWellFormed(),
  };
}

/** The same around the first of some folded words, in a text without headings. */
export function excerptAtFirst(text: string, words: string[]): Excerpt {
  const folded = fold(text);
  const offsets = words.map((word) => indexOfWord(folded, word, 0)).filter((offset) => offset >= 0);
  return excerpt(text, [], offsets.length > 0 ? Math.min(...offsets) : 0);
}

function snippetFrom(body: string, headings: StoredHeading[], start: number, match: number): string {
  const limit = start + MAX_SOURCE_LENGTH;
  // What lies under the next heading is not under the hit's heading path. A heading with no text of its own runs on.
  const hasTextBefore = (offset: number): boolean => /^[^#\s]/m.test(body.slice(start, offset));
  const headingStarts = headings.map(([, , offset]) => offset);
  const end = headingStarts.find((offset) => offset > match && offset < limit && hasTextBefore(offset)) ?? limit;
  const text = body.slice(start, end).replace(/\s+/g, " ").trim();
  const isCut = text.length > SNIPPET_LENGTH || (end === limit && limit < body.length);
  if (!isCut) return text;
  const wholeWords = text.slice(0, SNIPPET_LENGTH).replace(/ \S{0,24}$/, "");
  return `${wholeWords}…`;
}

/** The headings under which an offset lies, outermost first. */
function headingsAbove(headings: StoredHeading[], offset: number): string[] {
  const open: { level: number; text: string }[] = [];
  for (const [level, text, start] of headings) {
    if (start > offset) break;
    while (open.length > 0 && open[open.length - 1].level >= level) open.pop();
    open.push({ level, text });
  }
  return open.map(({ text }) => text.slice(0, MAX_HEADING_LENGTH).toWellFormed());
}

/** Where folding has changed the text's length, this walks up to the place in ever smaller steps. */
function unfoldedOffset(text: string, foldedOffset: number): number {
  if (fold(text.slice(0, foldedOffset)).length === foldedOffset) return foldedOffset;
  let at = 0;
  let remaining = foldedOffset;
  let step = FIRST_STEP;
  while (step >= 1 && remaining > 0) {
    // A cut after a space is one that folding never reaches across.
    const toSpace = text.slice(at + step - 1, at + step + MAX_DISTANCE_TO_SPACE).search(/\s/);
    const end = at + step + (step > 1 ? Math.max(0, toSpace) : 0);
    const foldedLength = fold(text.slice(at, end)).length;
    if (foldedLength > remaining || at >= text.length) {
      step = Math.floor(step / STEP_DIVISOR);
    } else {
      at = end;
      remaining -= foldedLength;
    }
  }
  return Math.min(at, text.length);
}

/** Where the match's sentence starts or, when that is too far back, a word about `LEAD` before the match. */
function sentenceStart(body: string, match: number): number {
  const before = body.slice(match - MAX_LEAD, match);
  const afterLastSentence = /^.*(?:[.!?] |[。！？])/s.exec(before)?.[0].length;
  const wordStart = Math.max(LEAD, before.indexOf(" ", LEAD) + 1);
  return match - before.length + (afterLastSentence ?? wordStart);
}
