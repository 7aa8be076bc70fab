// Which parts of a note go with a question, and how they read once the hidden names are out.
import { type Note, parseDay } from "../../formats/notes/mod.ts";
import { liesIn, RAW } from "../../formats/paths/layout.ts";
import { terms } from "../../store/search/mod.ts";
import type { ShownHit } from "../search/mod.ts";
import type { Screen } from "./_screen.ts";
import type { Span } from "./_tokens.ts";

export const HIDDEN_WORD = "WITHHELD";
const BLOCK_LENGTH = 600;
/** The most that leaves of one note. */
export const NOTE_LENGTH = 2_400;
/** How far a link or a name may reach beyond a passage that holds a part of it. */
const MARGIN = 2_000;
const LONGEST_TITLE = 200;

export interface Passage {
  hit: ShownHit;
  /** The title, heading and dates, as they are sent. */
  about: string;
  /** The note's own text. */
  text: string;
  /** The same, with a NUL for each hidden character. Offsets hold. */
  masked: string;
  /** Where `text` starts in the file. */
  line: number;
  outside: boolean;
}

/** Pieces that end at a paragraph, a line, a sentence or a word: whichever their second half has first. */
function blocksOf(body: string): Span[] {
  const blocks: Span[] = [];
  for (let start = 0; start < body.length;) {
    const piece = body.slice(start, start + BLOCK_LENGTH);
    const cuts = ["\n\n", "\r\n\r\n", "\n", ". ", "。", " "].map((stop) => piece.lastIndexOf(stop) + stop.length);
    const whole = /[\ud800-\udbff]$/.test(piece) && piece.length > 1 ? piece.length - 1 : piece.length;
    const length = piece.length < BLOCK_LENGTH ? piece.length : cuts.find((cut) => cut > BLOCK_LENGTH / 2) ?? whole;
    blocks.push({ start, end: start += length });
  }
  return blocks;
}

/** All of a short note. Of a long one, where search found it, the question's rarer words, and what follows them. */
function bestSpans(body: string, question: string, snippet: string): Span[] {
  if (body.length <= NOTE_LENGTH) return [{ start: 0, end: body.length }];
  const wanted = new Set(terms(question));
  const opening = snippet.replace(/^…/, "").slice(0, 40);
  const blocks = blocksOf(body).map((span) => {
    const text = body.slice(span.start, span.end);
    const found = opening.length === 40 && text.replace(/\s+/g, " ").includes(opening);
    return { ...span, found, matches: [...wanted.intersection(new Set(terms(text)))] };
  });
  const holders = Map.groupBy(blocks.flatMap(({ matches }) => matches), (term) => term);
  const rarity = (term: string): number => Math.log(1 + blocks.length / holders.get(term)!.length);
  const own = blocks.map(({ matches }) => matches.reduce((sum, term) => sum + rarity(term), 0));
  const best = own.reduce((most, score) => Math.max(most, score), 1);
  const found = blocks.findIndex((block) => block.found);
  if (found >= 0) own[found] += best;
  const chosen = blocks
    .map(({ start, end }, at) => ({ start, end, score: own[at] + (own[at - 1] ?? 0) / 3 + (own[at + 1] ?? 0) / 6 }))
    .sort((a, b) => b.score - a.score).slice(0, NOTE_LENGTH / BLOCK_LENGTH)
    .filter(({ score }, rank) => score > 0 || rank === 0).sort((a, b) => a.start - b.start);
  return chosen.reduce<Span[]>((joined, { start, end }) => {
    if (joined.at(-1)?.end === start) joined.at(-1)!.end = end;
    else joined.push({ start, end });
    return joined;
  }, []);
}

function mask(screen: Screen, path: string, text: string, start = 0, end = text.length): string {
  const from = Math.max(0, start - MARGIN);
  const around = text.slice(from, end + MARGIN);
  const units = around.split("");
  for (const span of screen.hiddenIn(around, path)) units.fill("\0", span.start, span.end);
  return units.slice(start - from, end - from).join("");
}

export function spellOut(masked: string): string {
  return masked.replace(/\0+/g, `[${HIDDEN_WORD}]`);
}

/** A short text of the note's or the caller's, without the names that stay. */
export function screened(screen: Screen, path: string, text: string, longest = text.length): string {
  return spellOut(mask(screen, path, text, 0, longest));
}

export function passagesOf(note: Note, hit: ShownHit, question: string, screen: Screen): Passage[] {
  const { path, body, bodyStart } = note;
  const outside = note.trust === "low" || note.origin.startsWith("ingest") || liesIn(path, RAW);
  const written = note.created ?? parseDay(note.frontmatter.date);
  const facts = [
    written && `written ${written}`,
    note.validFrom && `valid from ${note.validFrom}`,
    note.validUntil && `valid until ${note.validUntil}`,
    hit.validity !== "current" && hit.validity.replaceAll("_", " "),
    outside && "outside content",
  ].filter(Boolean).join(", ");
  return bestSpans(body, question, hit.snippet).flatMap(({ start, end }) => {
    const text = body.slice(start, end);
    if (text.trim() === "") return [];
    const heading = note.headings.findLast((one) => one.start < bodyStart + start)?.text;
    const name = [...new Set([note.title, heading ?? note.title])]
      .map((part) => screened(screen, path, part, LONGEST_TITLE)).join(" / ").replace(/\s+/g, " ");
    const line = note.text.slice(0, bodyStart + start).split("\n").length;
    const about = facts ? `${name} (${facts})` : name;
    return [{ hit, about, text, masked: mask(screen, path, body, start, end), line, outside }];
  });
}
