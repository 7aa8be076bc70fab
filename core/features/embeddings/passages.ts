// A vector's key is the hash of the text made here, so any change to it makes every brain embed its notes again.
import type { StoredHeading } from "../../store/index/mod.ts";

/** In characters: about the 128 tokens that small models were trained on. */
const PASSAGE_LENGTH = 480;
/** A section's last piece joins the one before it when it is shorter than this. */
const SHORTEST_TAIL = 100;
const LONGEST_CONTEXT = 160;
/** Keeps one enormous note from taking hours. Keywords still reach the rest of it. */
const MOST_PASSAGES = 1_000;

export interface Passage {
  /** Where it starts in the note's body. */
  start: number;
  /** What the model reads: the title and heading, then the words. */
  text: string;
}

/** Cuts a note at headings, and between lines or sentences. A note with no body is one passage, its title. */
export function passagesOf(title: string, body: string, headings: StoredHeading[]): Passage[] {
  const passages: Passage[] = [];
  const sections = [[0, "", 0] as const, ...headings];
  for (const [at, [level, heading, start]] of sections.entries()) {
    const names = [...new Set([plain(title), plain(heading)])].filter(Boolean);
    const context = names.join(": ").slice(0, LONGEST_CONTEXT).toWellFormed();
    const end = sections[at + 1]?.[2] ?? body.length;
    const first = level === 0 ? start : Math.min(end, body.indexOf("\n", start) + 1 || end);
    for (const piece of pieces(body.slice(first, end))) {
      if (passages.length === MOST_PASSAGES) return passages;
      passages.push({ start: first + piece.start, text: `${context}\n${piece.text}` });
    }
  }
  if (passages.length > 0) return passages;
  const names = new Set([title, ...headings.map(([, heading]) => heading)].map(plain));
  return [{ start: 0, text: [...names].join("\n").slice(0, PASSAGE_LENGTH).toWellFormed() }];
}

function* pieces(section: string): Generator<Passage> {
  let full: Passage | undefined;
  let open: Passage | undefined;
  for (const sentence of sentences(section)) {
    if (open && open.text.length + sentence.text.length < PASSAGE_LENGTH) open.text += ` ${sentence.text}`;
    else {
      if (full) yield full;
      [full, open] = [open, sentence];
    }
  }
  if (full && open && open.text.length < SHORTEST_TAIL) yield { ...full, text: `${full.text} ${open.text}` };
  else yield* [full, open].filter((piece) => piece !== undefined);
}

/** Whole lines where they fit a passage, else their sentences, else even slices. */
function* sentences(section: string): Generator<Passage> {
  for (const { 0: line, index } of section.matchAll(/\S.*/g)) {
    const whole = plain(line);
    const parts = whole.length <= PASSAGE_LENGTH ? [whole] : whole.split(/(?<=[.!?]) |(?<=[。！？])/);
    let passed = 0;
    for (const part of parts) {
      for (let at = 0; at < part.length; at += PASSAGE_LENGTH) {
        yield { start: index + passed + at, text: part.slice(at, at + PASSAGE_LENGTH).toWellFormed() };
      }
      passed += part.length + 1;
    }
  }
}

/** The same for every way of saving a file, and without the addresses and marks that mean nothing to a model. */
function plain(text: string): string {
  return text.normalize("NFC").replace(/\b(?:https?:\/\/|data:\w{1,12}\/)[^\s)\]>]+|!?\[\[|\]\]|\*\*|`+/g, "")
    .replace(/\s+/g, " ").trim();
}
