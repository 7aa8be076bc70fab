// A hit's passage as one line of a terminal, with the query's words marked.
import type { Style } from "../../base/style.ts";
import { fold, isUnspaced, splitCamelCase } from "../../store/index/mod.ts";

const INDENT = "  ";
/** How much of a cut line comes before the first marked word. */
const LEAD_SHARE = 0.25;

const WIDE = /[\u1100-\u115f\u2e80-\ud7a3\uff00-\uff60]/g;
/** One character of a script without spaces, a word, or any other character. */
const PIECE = /[\u2e80-\ud7a3]|(?:(?![\u2e80-\ud7a3])[\p{L}\p{N}\p{M}])+|./gsu;

/** In a terminal's columns. Chinese, Japanese and Korean characters take two. */
export function widthOf(text: string): number {
  return text.length + (text.match(WIDE)?.length ?? 0);
}

/** The start of a text that fits in `room` columns, with an ellipsis if it was cut. */
export function cutToFit(text: string, room: number): string {
  if (widthOf(text) <= room) return text;
  const characters = [...text];
  const [, end] = fittingRange(characters, 0, room - "…".length);
  return `${characters.slice(0, end).join("").trimEnd()}…`;
}

/** `[[people/ada|Ada]]` reads as `Ada`. */
function withoutLinkMarkup(text: string): string {
  return text.replace(/!?\[\[(?:[^[\]|]*\|)?([^[\]]*)\]\]/g, "$1");
}

/** `words` are folded, and `label` comes first. The line is cut to the terminal's width, if there is one. */
export function renderPassage(passage: string, words: Set<string>, style: Style, label: string = ""): string {
  const pieces = (withoutLinkMarkup(passage).match(PIECE) ?? []).flatMap((piece) =>
    words.has(fold(piece)) ? piece : splitCamelCase(piece)
  );
  const folded = pieces.map(fold);
  const isMarked = (at: number): boolean => {
    const piece = folded[at];
    if (words.has(piece)) return true;
    return isUnspaced(piece) && (words.has(folded[at - 1] + piece) || words.has(piece + folded[at + 1]));
  };
  const room = (style.columns ?? Infinity) - INDENT.length - widthOf(label) - "……".length;
  const [start, end] = fittingRange(pieces, Math.max(0, pieces.findIndex((_, at) => isMarked(at))), room);
  const shown = pieces.slice(start, end).map((piece, at) =>
    isMarked(start + at) ? style.bold(style.yellow(piece)) : piece
  );
  const text = (start > 0 ? "…" : "") + shown.join("").trim() + (end < pieces.length ? "…" : "");
  return INDENT + (label && style.dim(label)) + text;
}

/** The pieces that fit in `room` columns: from the start, unless that leaves little after the piece at `first`. */
function fittingRange(pieces: string[], first: number, room: number): [start: number, end: number] {
  const widthBetween = (start: number, end: number): number => widthOf(pieces.slice(start, end).join(""));
  let start = 0;
  while (widthBetween(start, first) > room * LEAD_SHARE && widthBetween(start, pieces.length) > room) start++;
  let end = pieces.length;
  while (end > first + 1 && widthBetween(start, end) > room) end--;
  return [start, end];
}
