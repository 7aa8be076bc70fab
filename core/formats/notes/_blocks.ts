// Reads a note's body line by line: its headings and tasks, and the code, formulas and comments that are not prose.
import { InlineMasker, mask } from "./_mask.ts";
import { matchAt, nextLineStart, type Span } from "./_text.ts";
import type { Heading } from "./types.ts";

export interface Blocks {
  /** The whole text with frontmatter, code, formulas and comments masked. */
  visible: string;
  comments: Span[];
  headings: Heading[];
  openTasks: number;
}

/** The indent, quote marks and list markers that come before a line's content. Matches the empty text too. */
const CONTAINERS = /[ \t>]*(?:(?:[-*+]|\d{1,9}[.)])(?:[ \t]+|(?=\r?\n|$))){0,8}/y;
const LIST_MARKER = /[^ \t>]/;
const FENCE = /(`{3,})(?!`)[^`\n]*(?:\n|$)|(~{3,})/y;
const CLOSING_FENCE = /([ \t>]*)(?:(`{3,}|~{3,})[ \t\r]*(?:\n|$))?/y;
const HEADING = / {0,3}(#{1,6})(?:[ \t]|(?=\r?\n|$))/y;
const UNDERLINE = /(?:(=+)|-{2,})[ \t\r]*(?:\n|$)/y;
const INDENTED = / {0,3}\t| {4}/y;
const OPEN_TASK = /\[ \](?:[ \t\r\n]|$)/y;
/** A line indented this much further than the opening fence is code, not the closing fence. */
const CODE_INDENT = 4;
/** The first characters of tables, HTML, comments and embeds, which no underline turns into a heading. */
const NOT_HEADING_STARTS = "|<%!";

function containersAt(text: string, at: number): string {
  return matchAt(CONTAINERS, text, at)![0];
}

/** A fence ends at its closing line, or with the quote or list item that holds it. */
function fenceEnd(text: string, from: number, fence: string, prefix: string): number {
  const openedInQuote = prefix.includes(">");
  const listMarkerColumn = prefix.search(LIST_MARKER);
  for (let at = from; at < text.length; at = nextLineStart(text, at)) {
    const [, indent, closer] = matchAt(CLOSING_FENCE, text, at)!;
    const inQuote = indent.includes(">");
    if (openedInQuote && !inQuote) return at;
    const startsNextItem = indent.length <= listMarkerColumn && containersAt(text, at).length > indent.length;
    if (startsNextItem) return at;
    const closes = closer?.startsWith(fence) && indent.length < prefix.length + CODE_INDENT;
    if (closes && inQuote === openedInQuote) return nextLineStart(text, at);
  }
  return text.length;
}

/** Without the closing `#`s of `## Title ##`. Those of `C#` stay. */
function headingText(source: string): string {
  const text = source.trim();
  let end = text.length;
  while (text[end - 1] === "#") end--;
  return end === 0 || /[ \t]/.test(text[end - 1]) ? text.slice(0, end).trimEnd() : text;
}

/** Ends each section where the next heading of its level, or a higher one, starts. */
function closeSections(headings: Heading[]): void {
  const open: Heading[] = [];
  for (const heading of headings) {
    while (open.length > 0 && open.at(-1)!.level >= heading.level) open.pop()!.end = heading.start;
    open.push(heading);
  }
}

class BlockScanner {
  readonly headings: Heading[] = [];
  openTasks = 0;
  #inList = false;
  #inParagraph = false;
  /** Where the previous line starts, when an underline on this one would make it a heading. */
  #headingCandidate: number | undefined;

  constructor(readonly text: string, readonly masker: InlineMasker, readonly lineOf: (offset: number) => number) {}

  /** Reads the line at `start`, with any block that it opens, and returns where to go on. */
  readLine(start: number): number {
    const { text } = this;
    const end = nextLineStart(text, start);
    const prefix = containersAt(text, start);
    const first = text[start + prefix.length];
    const isItem = prefix !== "" && LIST_MARKER.test(prefix);
    const candidate = this.#headingCandidate;
    this.#headingCandidate = undefined;

    const isBlank = !isItem && (first === "\n" || first === "\r" || first === undefined);
    if (isBlank) {
      this.#inParagraph = false;
      return end;
    }
    if (isItem) this.#inList = true;
    else if (prefix === "" && (!this.#inParagraph || first === "#")) this.#inList = false;

    const fence = (first === "`" || first === "~") && matchAt(FENCE, text, start + prefix.length);
    if (fence) return this.#hideCode(start, fenceEnd(text, end, fence[1] ?? fence[2], prefix));
    if (!this.#inList && !this.#inParagraph && matchAt(INDENTED, text, start)) return this.#hideCode(start, end);

    const underline = candidate !== undefined && prefix === "" && matchAt(UNDERLINE, text, start);
    if (underline) {
      this.#addHeading(underline[1] ? 1 : 2, text.slice(candidate, start), candidate, end);
      this.#inParagraph = false;
      return end;
    }
    if (isItem && matchAt(OPEN_TASK, text, start + prefix.length)) this.openTasks++;
    return this.#readProse(start, end, prefix);
  }

  #readProse(start: number, end: number, prefix: string): number {
    const { text } = this;
    const contentStart = start + prefix.length;
    const first = text[contentStart];
    const heading = first === "#" ? matchAt(HEADING, text, start) : null;
    if (heading) this.#addHeading(heading[1].length, text.slice(start + heading[0].length, end), start, end);
    const isHorizontalRule = (first === "-" || first === "=") && matchAt(UNDERLINE, text, contentStart) !== null;
    const next = this.masker.maskLine(contentStart, end, heading !== null);

    const isParagraph = !heading && !isHorizontalRule;
    const startsParagraph = isParagraph && !this.#inParagraph;
    if (startsParagraph && prefix === "" && next === end && !NOT_HEADING_STARTS.includes(first)) {
      this.#headingCandidate = start;
    }
    this.#inParagraph = isParagraph;
    return next;
  }

  #hideCode(start: number, end: number): number {
    this.masker.hidden.push({ start, end });
    this.#inParagraph = false;
    return end;
  }

  #addHeading(level: number, source: string, start: number, contentStart: number): void {
    const line = this.lineOf(start);
    this.headings.push({ level, text: headingText(source), line, start, contentStart, end: this.text.length });
  }
}

export function scanBlocks(text: string, bodyStart: number, lineOf: (offset: number) => number): Blocks {
  const masker = new InlineMasker(text, bodyStart);
  const scanner = new BlockScanner(text, masker, lineOf);
  let at = bodyStart;
  while (at < text.length) at = scanner.readLine(at);
  const { headings, openTasks } = scanner;
  closeSections(headings);
  const visible = mask(text, [{ start: 0, end: bodyStart }, ...masker.hidden]);
  return { visible, comments: masker.comments, headings, openTasks };
}
