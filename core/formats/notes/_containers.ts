// The blocks that hold other blocks: quotes, list items, footnotes and MkDocs blocks.
import { matchAt } from "./_text.ts";
import type { Heading } from "./types.ts";

export const CODE_INDENT = 4;
const TAB_STOP = 4;

export interface Container {
  kind: "quote" | "item" | "footnote" | "mkdocs";
  /** Where its marker is. */
  start: number;
  /** How many columns its content is indented by. */
  width: number;
  /** True until it holds something. A blank line ends an empty item. */
  empty: boolean;
  /** Those that it holds itself. Their sections end with it. */
  headings?: Heading[];
}

const LIST_MARKER = /(?:[-*+]|\d{1,9}[.)])(?=[ \t\r\n]|$)/y;
/** In the middle of a paragraph, only such a marker starts a list. */
const INTERRUPTING_MARKER = /(?:[-*+]|0*1[.)])[ \t]+[^\s]/y;
const FOOTNOTE = /\[\^[^\s\]]{1,200}\]:/y;
/** An admonition, a fold, a tab, or a definition under its term. */
const MKDOCS_MARKER = /(?:!!!|\?\?\?\+?) ?(?=[a-z"])|===[+!]{0,2} +(?=")|:(?= {3}|\t)/iy;

/** A place in a line, counted in columns too, because a container may take part of a tab. */
export class LineCursor {
  /** The offset of the next character that is no space or tab. */
  next = 0;
  #nextColumn = 0;
  /** Containers have taken the columns before this one. */
  #column = 0;

  constructor(readonly text: string) {}

  get indent(): number {
    return this.#nextColumn - this.#column;
  }

  get isBlank(): boolean {
    const character = this.text[this.next];
    return character === "\n" || character === "\r" || character === undefined;
  }

  startLine(start: number): void {
    this.next = start;
    this.#nextColumn = 0;
    this.takeMarker(0);
  }

  takeColumns(count: number): void {
    this.#column += Math.min(count, this.indent);
  }

  /** Takes the indent and so many characters after it. */
  takeMarker(length: number): void {
    this.next += length;
    this.#nextColumn += length;
    this.#column = this.#nextColumn;
    while (true) {
      const character = this.text[this.next];
      if (character === " ") this.#nextColumn++;
      else if (character === "\t") this.#nextColumn += TAB_STOP - this.#nextColumn % TAB_STOP;
      else return;
      this.next++;
    }
  }
}

function takeQuoteMark(cursor: LineCursor): boolean {
  if (cursor.indent >= CODE_INDENT || cursor.text[cursor.next] !== ">") return false;
  cursor.takeMarker(1);
  cursor.takeColumns(1);
  return true;
}

/** Whether the line goes on inside the container. If so, the cursor passes its mark or indent. */
export function continues(container: Container, cursor: LineCursor): boolean {
  if (container.kind === "quote") return takeQuoteMark(cursor);
  if (cursor.isBlank) return !container.empty;
  if (cursor.indent < container.width) return false;
  cursor.takeColumns(container.width);
  return true;
}

export function openItem(cursor: LineCursor, interruptsParagraph: boolean): Container | undefined {
  const { text, next, indent } = cursor;
  LIST_MARKER.lastIndex = next;
  if (!LIST_MARKER.test(text)) return undefined;
  if (interruptsParagraph && !matchAt(INTERRUPTING_MARKER, text, next)) return undefined;
  const markerLength = LIST_MARKER.lastIndex - next;
  cursor.takeMarker(markerLength);
  const empty = cursor.isBlank;
  // With more space than this after the marker, the item starts with indented code.
  const gap = empty || cursor.indent > CODE_INDENT ? 1 : cursor.indent;
  cursor.takeColumns(gap);
  return { kind: "item", start: next, width: indent + markerLength + gap, empty };
}

/** Passes the marker of a container that starts at the cursor. */
export function openContainer(cursor: LineCursor, interruptsParagraph: boolean): Container | undefined {
  const { text, next, indent } = cursor;
  if (takeQuoteMark(cursor)) return { kind: "quote", start: next, width: 0, empty: false };
  const first = text[next];
  if (first === "[") return openIndented("footnote", FOOTNOTE, cursor, CODE_INDENT);
  if ("!?=:".includes(first)) return openIndented("mkdocs", MKDOCS_MARKER, cursor, indent + CODE_INDENT);
  return openItem(cursor, interruptsParagraph);
}

function openIndented(
  kind: Container["kind"],
  pattern: RegExp,
  cursor: LineCursor,
  width: number,
): Container | undefined {
  const start = cursor.next;
  const marker = matchAt(pattern, cursor.text, start);
  if (!marker) return undefined;
  cursor.takeMarker(marker[0].length);
  cursor.takeColumns(cursor.indent);
  return { kind, start, width, empty: false };
}
