import { fold, type NoteSource } from "../index/mod.ts";

const SNIPPET_LENGTH = 280;
/** How much may come before the first match. */
const LEAD = 60;
const LONGEST_HEADING = 120;

export interface Excerpt {
  headingPath: string[];
  snippet: string;
}

/** The note's own text around an offset in its stored words, or its opening when there is none. */
export function excerpt({ body, headings }: NoteSource, storedWords: string, wordsOffset?: number): Excerpt {
  const match = wordsOffset === undefined ? 0 : offsetInBody(body, storedWords, wordsOffset);
  const lineStart = match && body.lastIndexOf("\n", match) + 1;
  const start = match - lineStart <= LEAD * 2 ? lineStart : sentenceStart(body, match);
  const text = body.slice(start, start + SNIPPET_LENGTH * 4).replace(/\s+/g, " ").trim();
  const cut = text.length > SNIPPET_LENGTH || start + SNIPPET_LENGTH * 4 < body.length;
  const shown = cut ? text.slice(0, SNIPPET_LENGTH).replace(/ \S{0,24}$/, "") : text;

  const path: NoteSource["headings"] = [];
  for (const heading of headings) {
    if (heading[2] > match) break;
    while (path.length && path.at(-1)![0] >= heading[0]) path.pop();
    path.push(heading);
  }
  return {
    headingPath: path.map(([, title]) => title.slice(0, LONGEST_HEADING).toWellFormed()),
    snippet: `${start > lineStart ? "…" : ""}${shown}${cut ? "…" : ""}`.toWellFormed(),
  };
}

/** Stored words keep the body's lines, which gives the line. Within it, the word is sought near its share of the way. */
function offsetInBody(body: string, storedWords: string, wordsOffset: number): number {
  let [wordsLine, line] = [0, 0];
  for (let at = storedWords.indexOf("\n"); at >= 0 && at < wordsOffset; at = storedWords.indexOf("\n", at + 1)) {
    [wordsLine, line] = [at + 1, body.indexOf("\n", line) + 1];
  }
  const lineAt = (text: string, start: number): string =>
    text.slice(start, (text.indexOf("\n", start) + 1 || text.length + 1) - 1);
  const text = lineAt(body, line);
  const folded = fold(text);
  const word = storedWords.slice(wordsOffset, storedWords.indexOf(" ", wordsOffset)).replace("~", "");
  const guess = Math.floor((wordsOffset - wordsLine) / lineAt(storedWords, wordsLine).length * folded.length);
  const [nearest] = [folded.lastIndexOf(word, guess), folded.indexOf(word, guess)].filter((at) => at >= 0)
    .sort((a, b) => Math.abs(a - guess) - Math.abs(b - guess));
  return line + unfoldedOffset(text, nearest ?? guess, folded.length);
}

/** Folding can change a text's length, so this finds by halving the start of `text` that folds to `offset` letters. */
function unfoldedOffset(text: string, offset: number, foldedLength: number): number {
  const drift = Math.abs(text.length - foldedLength);
  let [low, high] = [Math.max(0, offset - drift), Math.min(text.length, offset + drift)];
  while (high - low > 16) {
    const middle = (low + high) >> 1;
    if (fold(text.slice(0, middle)).length <= offset) low = middle;
    else high = middle;
  }
  return low;
}

function sentenceStart(body: string, match: number): number {
  const before = body.slice(match - LEAD * 2, match);
  const sentence = /^.*(?:[.!?] |[。！？])/s.exec(before)?.[0].length;
  return match - before.length + (sentence ?? Math.max(LEAD, before.indexOf(" ", LEAD) + 1));
}
