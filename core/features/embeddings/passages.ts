// A vector's key is the hash of the text made here, so any change to it makes every brain embed its notes again.
import { normalizeText } from "../../base/text.ts";
import type { StoredHeading } from "../../store/index/mod.ts";

/** In characters: about the 128 tokens that small models were trained on. */
const PASSAGE_LENGTH = 480;
/** A section's last piece joins the one before it when it is shorter than this. */
const MIN_TAIL_LENGTH = 100;
const MAX_CONTEXT_LENGTH = 160;
/** Keeps one enormous note from taking hours. Keywords still reach the rest of it. */
const MAX_PASSAGES = 1_000;

export interface Passage {
  /** Where it starts in the note's body. */
  start: number;
  /** What the model reads: the title and heading, then the words. */
  text: string;
}

/** Cuts a note at headings, and between lines or sentences. A note with no body is one passage, its title. */
export function passagesOf(title: string, body: string, headings: StoredHeading[]): Passage[] {
  const passages: Passage[] = [];
  for (const { heading, start, end } of sectionsOf(body, headings)) {
    const names = [...new Set([plainText(title), plainText(heading)])].filter(Boolean);
    const context = names.join(": ").slice(0, MAX_CONTEXT_LENGTH).toWellFormed();
    for (const piece of piecesOf(body.slice(start, end))) {
      if (passages.length === MAX_PASSAGES) return passages;
      passages.push({ start: start + piece.start, text: `${context}\n${piece.text}` });
    }
  }
  if (passages.length > 0) return passages;
  const names = new Set([title, ...headings.map(([, heading]) => heading)].map(plainText));
  return [{ start: 0, text: [...names].join("\n").slice(0, PASSAGE_LENGTH).toWellFormed() }];
}

/** The text before the first heading, then the text under each, without the heading's own line. */
function* sectionsOf(
  body: string,
  headings: StoredHeading[],
): Generator<{ heading: string; start: number; end: number }> {
  const boundaries = [...headings.map(([, , start]) => start), body.length];
  yield { heading: "", start: 0, end: boundaries[0] };
  for (const [at, [, heading, headingStart]] of headings.entries()) {
    const end = boundaries[at + 1];
    const lineEnd = body.indexOf("\n", headingStart);
    const start = lineEnd < 0 ? end : Math.min(end, lineEnd + 1);
    yield { heading, start, end };
  }
}

/** Joins sentences up to a passage's length. Each piece is held back until it is known whether a short tail follows. */
function* piecesOf(section: string): Generator<Passage> {
  let previous: Passage | undefined;
  let current: Passage | undefined;
  for (const sentence of sentencesOf(section)) {
    if (current && current.text.length + sentence.text.length < PASSAGE_LENGTH) {
      current.text += ` ${sentence.text}`;
      continue;
    }
    if (previous) yield previous;
    previous = current;
    current = sentence;
  }
  if (previous && current && current.text.length < MIN_TAIL_LENGTH) {
    yield { start: previous.start, text: `${previous.text} ${current.text}` };
    return;
  }
  if (previous) yield previous;
  if (current) yield current;
}

/** Whole lines where they fit a passage, else their sentences, else even slices. */
function* sentencesOf(section: string): Generator<Passage> {
  for (const match of section.matchAll(/\S.*/g)) {
    const line = plainText(match[0]);
    const parts = line.length <= PASSAGE_LENGTH ? [line] : line.split(/(?<=[.!?]) |(?<=[。！？])/);
    let partStart = match.index;
    for (const part of parts) {
      for (let at = 0; at < part.length; at += PASSAGE_LENGTH) {
        yield { start: partStart + at, text: part.slice(at, at + PASSAGE_LENGTH).toWellFormed() };
      }
      partStart += part.length + 1;
    }
  }
}

/** The same for every way of saving a file, and without the addresses and markup that mean nothing to a model. */
function plainText(text: string): string {
  return normalizeText(text)
    .replace(/\b(?:https?:\/\/|data:\w{1,12}\/)[^\s)\]>]+|!?\[\[|\]\]|\*\*|`+/g, "")
    .replace(/\s+/g, " ")
    .trim();
}
