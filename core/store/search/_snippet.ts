import { fold, type StoredHeading } from "../index/mod.ts";

const SNIPPET_LENGTH = 280;
/** How much may come before the first match. */
const LEAD = 60;
const LONGEST_HEADING = 120;

export interface Excerpt {
  headingPath: string[];
  snippet: string;
}

/** The note's own text around an offset in its folded body, or its opening when there is none. */
export function excerpt(body: string, headings: StoredHeading[], foldedOffset = 0): Excerpt {
  const match = unfoldedOffset(body, foldedOffset);
  const lineStart = match && body.lastIndexOf("\n", match) + 1;
  const start = match - lineStart <= LEAD * 2 ? lineStart : sentenceStart(body, match);
  // What lies under the next heading is not under the hit's heading path. A heading with no text of its own runs on.
  const hasText = (end: number): boolean => /^[^#\s]/m.test(body.slice(start, end));
  const reach = start + SNIPPET_LENGTH * 4;
  const end = headings.find(([, , at]) => at > match && at < reach && hasText(at))?.[2] ?? reach;
  const text = body.slice(start, end).replace(/\s+/g, " ").trim();
  const cut = text.length > SNIPPET_LENGTH || (end === reach && reach < body.length);
  const shown = cut ? text.slice(0, SNIPPET_LENGTH).replace(/ \S{0,24}$/, "") : text;

  const path: StoredHeading[] = [];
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

/** Folding can change a text's length, so this walks up to the place in ever smaller steps. */
function unfoldedOffset(text: string, foldedOffset: number): number {
  let [at, left] = [0, foldedOffset];
  for (let size = 4_096; size >= 1 && left > 0;) {
    // A cut after a space is one that folding never reaches across.
    const space = text.slice(at + size - 1, at + size + 24).search(/\s/);
    const end = at + size + (size > 1 ? Math.max(0, space) : 0);
    const length = fold(text.slice(at, end)).length;
    if (length > left || at >= text.length) size = Math.floor(size / 8);
    else [at, left] = [end, left - length];
  }
  return Math.min(at, text.length);
}

function sentenceStart(body: string, match: number): number {
  const before = body.slice(match - LEAD * 2, match);
  const sentence = /^.*(?:[.!?] |[。！？])/s.exec(before)?.[0].length;
  return match - before.length + (sentence ?? Math.max(LEAD, before.indexOf(" ", LEAD) + 1));
}
