import { BOM, nextLineStart, type Span } from "./_text.ts";
import type { Heading } from "./types.ts";

/** Stands in for each character of code, formula or comment, so that offsets hold. */
export const MASK = "\0";

export interface Blocks {
  /** The whole text with frontmatter, code, formulas and comments masked. */
  visible: string;
  comments: Span[];
  headings: Heading[];
  openTasks: number;
}

const CONTAINERS = /[ \t>]*(?:(?:[-*+]|\d{1,9}[.)])(?:[ \t]+|(?=\r?\n|$))){0,8}/y;
const FENCE = /(`{3,})(?!`)[^`\n]*(?:\n|$)|(~{3,})/y;
const CLOSING_FENCE = /([ \t>]*)(?:(`{3,}|~{3,})[ \t\r]*(?:\n|$))?/y;
const HEADING = / {0,3}(#{1,6})(?:[ \t]|(?=\r?\n|$))/y;
const UNDERLINE = /(?:(=+)|-{2,})[ \t\r]*(?:\n|$)/y;
const INDENTED = / {0,3}\t| {4}/y;
const OPEN_TASK = /\[ \](?:[ \t\r\n]|$)/y;
const OPENER = /\\[\\`%$<]|`+|%%|<!--|\$\$/g;
const BACKTICKS = /`+/g;
const PARAGRAPH_END = /\n[ \t>]*(?:\r?\n|(?:[-*+]|\d{1,9}[.)]|#{1,6})[ \t]|```|~~~|\|)/g;
const CLOSERS: Record<string, string> = { "%%": "%%", "<!--": "-->", "$$": "$$" };

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** A fence ends at its closing line, or with the quote or list item that holds it. */
function fenceEnd(text: string, from: number, fence: string, prefix: string): number {
  const quoted = prefix.includes(">");
  const markerAt = prefix.search(/[^ \t>]/);
  for (let at = from; at < text.length; at = nextLineStart(text, at)) {
    const [, indent, marks] = matchAt(CLOSING_FENCE, text, at)!;
    if (quoted && !indent.includes(">")) return at;
    if (indent.length <= markerAt && matchAt(CONTAINERS, text, at)![0].length > indent.length) return at;
    const closes = marks?.startsWith(fence) && indent.length < prefix.length + 4 && (quoted || !indent.includes(">"));
    if (closes) return nextLineStart(text, at);
  }
  return text.length;
}

function headingText(source: string): string {
  const text = source.trim();
  let end = text.length;
  while (text[end - 1] === "#") end--;
  return end === 0 || /[ \t]/.test(text[end - 1]) ? text.slice(0, end).trimEnd() : text;
}

/** Finds code spans, formulas and comments from left to right, looking at each character a bounded number of times. */
class InlineMasker {
  readonly hidden: Span[] = [];
  readonly comments: Span[] = [];
  #next: RegExpExecArray | null;
  #paragraphEnd = -1;
  /** For each length of backtick run in the paragraph, where the last one starts. */
  #lastRuns = new Map<number, number>();
  #unclosed = new Set<string>();

  constructor(readonly text: string, from: number) {
    this.#next = matchAt(OPENER, text, from);
  }

  /** Masks what opens on a line, and returns where the next line that is not inside it starts. */
  maskLine(from: number, lineEnd: number, oneLine: boolean): number {
    const { text } = this;
    if (this.#next && this.#next.index < from) this.#next = matchAt(OPENER, text, from);
    while (this.#next && this.#next.index < lineEnd) {
      const { 0: opener, index: start } = this.#next;
      let end;
      if (opener[0] === "`") end = this.#codeEnd(start, opener.length, oneLine ? lineEnd : undefined);
      else if (opener[0] !== "\\") end = this.#pairEnd(start, opener, start === from, lineEnd);
      if (end) this.hidden.push({ start, end });
      if (end && (opener === "%%" || opener === "<!--")) this.comments.push({ start, end });
      if (end && end >= lineEnd) lineEnd = nextLineStart(text, end);
      this.#next = matchAt(OPENER, text, end ?? start + opener.length);
    }
    return lineEnd;
  }

  #codeEnd(start: number, length: number, limit: number | undefined): number | undefined {
    const { text } = this;
    if (start >= this.#paragraphEnd) {
      this.#paragraphEnd = limit ?? matchAt(PARAGRAPH_END, text, start)?.index ?? text.length;
      this.#lastRuns.clear();
      for (const run of text.slice(start, this.#paragraphEnd).matchAll(BACKTICKS)) {
        this.#lastRuns.set(run[0].length, start + run.index);
      }
    }
    if ((this.#lastRuns.get(length) ?? -1) <= start) return undefined;
    let run = matchAt(BACKTICKS, text, start + length);
    while (run && run[0].length !== length) run = BACKTICKS.exec(text);
    const end = BACKTICKS.lastIndex;
    BACKTICKS.lastIndex = 0;
    return run ? end : undefined;
  }

  #pairEnd(start: number, opener: string, startsLine: boolean, lineEnd: number): number | undefined {
    const closer = CLOSERS[opener];
    const at = this.#unclosed.has(opener) ? -1 : this.text.indexOf(closer, start + opener.length);
    if (at === -1) this.#unclosed.add(opener);
    // In the middle of a line, `$$` is more often a price or a process id than a formula that spans lines.
    return at === -1 || (opener === "$$" && !startsLine && at >= lineEnd) ? undefined : at + closer.length;
  }
}

export function mask(text: string, spans: Span[]): string {
  let result = "";
  let at = 0;
  for (const { start, end } of spans) {
    if (end <= start) continue;
    const last = text[end - 1] === "\n" || text[end - 1] === BOM ? "\n" : MASK;
    result += text.slice(at, start) + MASK.repeat(end - start - 1) + last;
    at = end;
  }
  return result + text.slice(at);
}

function closeSections(headings: Heading[]): void {
  const open: Heading[] = [];
  for (const heading of headings) {
    while (open.length > 0 && open.at(-1)!.level >= heading.level) open.pop()!.end = heading.start;
    open.push(heading);
  }
}

/** Reads the body line by line for what is not prose, for headings and for tasks. */
export function scanBlocks(text: string, bodyStart: number, lineOf: (offset: number) => number): Blocks {
  const inline = new InlineMasker(text, bodyStart);
  const headings: Heading[] = [];
  let openTasks = 0;
  let inList = false;
  let inParagraph = false;
  /** The previous line, when it could be a heading that this one underlines. */
  let lone: number | undefined;

  function addHeading(level: number, source: string, start: number, contentStart: number): void {
    headings.push({ level, text: headingText(source), line: lineOf(start), start, contentStart, end: text.length });
  }

  for (let at = bodyStart, next; at < text.length; at = next) {
    next = nextLineStart(text, at);
    const prefix = matchAt(CONTAINERS, text, at)![0];
    const content = at + prefix.length;
    const first = text[content];
    const isItem = prefix !== "" && /[^ \t>]/.test(prefix);
    const above = lone;
    lone = undefined;
    if (!isItem && (first === "\n" || first === "\r" || first === undefined)) {
      inParagraph = false;
      continue;
    }
    if (isItem) inList = true;
    else if (prefix === "" && (!inParagraph || first === "#")) inList = false;

    const fence = (first === "`" || first === "~") && matchAt(FENCE, text, content);
    const underline = above !== undefined && prefix === "" && matchAt(UNDERLINE, text, at);
    if (fence || (!inList && !inParagraph && matchAt(INDENTED, text, at))) {
      if (fence) next = fenceEnd(text, next, fence[1] ?? fence[2], prefix);
      inline.hidden.push({ start: at, end: next });
      inParagraph = false;
    } else if (underline) {
      addHeading(underline[1] ? 1 : 2, text.slice(above, at), above, next);
      inParagraph = false;
    } else {
      const heading = first === "#" && matchAt(HEADING, text, at);
      if (heading) addHeading(heading[1].length, text.slice(at + heading[0].length, next), at, next);
      if (isItem && matchAt(OPEN_TASK, text, content)) openTasks++;
      const isRule = (first === "-" || first === "=") && matchAt(UNDERLINE, text, content) !== null;
      const lineEnd = next;
      next = inline.maskLine(content, lineEnd, Boolean(heading));
      if (!inParagraph && !heading && !isRule && prefix === "" && next === lineEnd && !"|<%!".includes(first)) {
        lone = at;
      }
      inParagraph = !heading && !isRule;
    }
  }
  closeSections(headings);
  const visible = mask(text, [{ start: 0, end: bodyStart }, ...inline.hidden]);
  return { visible, comments: inline.comments, headings, openTasks };
}
