// Text that is measured in a terminal's cells, and cut or wrapped to fit them.
import stringWidth from "string-width";
import type { Style } from "../../core/base/style.ts";
import { printable } from "../output.ts";

export interface Span {
  text: string;
  paint?: "bold" | "dim" | "red" | "green" | "yellow" | "cyan";
}
export type Line = Span[];

/** What takes no room on the screen could hide words from the reader. The joiners that scripts and emoji need stay. */
const INVISIBLE = /(?![\u200c\u200d])[\p{Cf}\p{Zl}\p{Zp}]/gu;
const graphemes = new Intl.Segmenter();

function visible(text: string): string {
  return printable(text).replaceAll("\t", "  ").replace(INVISIBLE, "\ufffd");
}

export function widthOf(line: Line): number {
  return line.reduce((sum, { text }) => sum + stringWidth(visible(text)), 0);
}

/** The longest start of a text that fits. */
function startOf(text: string, width: number): string {
  let used = 0;
  for (const { segment, index } of graphemes.segment(text)) {
    used += stringWidth(segment);
    if (used > width) return text.slice(0, index);
  }
  return text;
}

/** One line of at most this width, which ends in an ellipsis if it was cut. */
export function clip(line: Line, width: number): Line {
  const clipped: Line = [];
  let room = width;
  for (const [at, span] of line.entries()) {
    const text = visible(span.text).replaceAll("\n", " ");
    const isLast = at === line.length - 1;
    if (startOf(text, isLast ? room : room - 1) !== text) {
      return room > 0 ? [...clipped, { ...span, text: `${startOf(text, room - 1)}…` }] : clipped;
    }
    clipped.push({ ...span, text });
    room -= stringWidth(text);
  }
  return clipped;
}

/** `right` ends at the edge, unless that would leave `left` less than half of the line. */
export function spread(left: Line, right: Line, width: number): Line {
  const room = width - widthOf(right) - 2;
  if (right.length === 0 || room < width / 2) return clip(left, width);
  const clipped = clip(left, room);
  return [...clipped, { text: " ".repeat(room - widthOf(clipped) + 2) }, ...clip(right, width)];
}

/** Breaks at spaces where it can, and at each line break. Lazy, since a note may be long. */
export function* wrap(paragraph: Line, width: number): Generator<Line> {
  let line: Line = [];
  let used = 0;
  function takeLine(): Line {
    const full = line;
    line = [];
    used = 0;
    return full;
  }
  for (const span of paragraph) {
    for (let [word] of visible(span.text).matchAll(/\n| |[^\n ]{1,200}/gu)) {
      if (word === "\n") {
        yield takeLine();
        continue;
      }
      if (used > 0 && used + stringWidth(word) > width) {
        yield takeLine();
        if (word === " ") continue;
      }
      while (stringWidth(word) > width) {
        const start = startOf(word, width) || word;
        yield [{ ...span, text: start }];
        word = word.slice(start.length);
      }
      const last = line.at(-1);
      if (last && last.paint === span.paint) last.text += word;
      else line.push({ ...span, text: word });
      used += stringWidth(word);
    }
  }
  yield line;
}

export function paint(line: Line, style: Style): string {
  return line.map(({ text, paint }) => paint ? style[paint](text) : text).join("");
}
