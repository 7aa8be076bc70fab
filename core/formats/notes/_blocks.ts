// Divides a note's body into blocks, line by line, as CommonMark does. `_inline.ts` then reads the text in them.
import { CODE_INDENT, type Container, continues, LineCursor, openContainer, openItem } from "./_containers.ts";
import { LongSpans } from "./_delimiters.ts";
import { type HtmlBlock, htmlBlockOf } from "./_html.ts";
import { type Definition, readDefinition } from "./_link_syntax.ts";
import { matchAt, nextLineStart, type Span } from "./_text.ts";
import type { Heading } from "./types.ts";

/** A paragraph, a heading's text, a table's row or a block of HTML. Nothing inline reaches from one into another. */
export interface Run extends Span {
  html: boolean;
  /** Whether its later lines may start with quote marks. */
  quoted: boolean;
}

export interface Blocks {
  runs: Run[];
  fences: Span[];
  indentedCode: Span[];
  /** Comments and formulas of several lines. */
  longSpans: Span[];
  /** In order, each with the lines that it takes. */
  definitions: (Definition & { lines: Span })[];
  footnotes: Span[];
  headings: Heading[];
  /** Where the box of each task starts, whatever its mark. */
  taskBoxes: number[];
}

/** The block that the next line may add to. */
type Leaf =
  | { kind: "paragraph"; run: Run; lineStart: number; mayBeHeading: boolean }
  | { kind: "fence"; span: Span; fence: string }
  | { kind: "html"; run: Run; block: HtmlBlock }
  | { kind: "indented" };

/** Deeper markers are text, so that a blank line has few containers to go through. */
const MAX_DEPTH = 100;
const FENCE = /`{3,}(?=[^`\n]*(?:\n|$))|~{3,}/y;
const CLOSING_FENCE = /(?:`{3,}|~{3,})[ \t\r]*(?:\n|$)/y;
const HEADING = /#{1,6}(?=[ \t\r\n]|$)/y;
const UNDERLINE = /(?:=+|-+)[ \t\r]*(?:\n|$)/y;
const RULE = /(?:-[ \t]*-[ \t]*-[- \t]*|\*[ \t]*\*[ \t]*\*[* \t]*|_[ \t]*_[ \t]*_[_ \t]*)\r?(?:\n|$)/y;
const TASK_BOX = /\[[^[\]\n]\](?:[ \t\r\n]|$)/y;
/** A line that starts with any other character is text. */
const BLOCK_START = /[-*+\d>#`~=_<!?:]|\[\^/y;

function startsAt(pattern: RegExp, text: string, at: number): boolean {
  pattern.lastIndex = at;
  return pattern.test(text);
}

/** A run's text, with spaces in place of the quote marks that start its lines. */
export function textOfRun(text: string, { start, end, quoted }: Run): string {
  const source = text.slice(start, end);
  return quoted ? source.replace(/\n[ \t>]+/g, (marks) => marks.replaceAll(">", " ")) : source;
}

/** Without the closing `#`s of `## Title ##`. Those of `C#` stay. */
function withoutClosingMarks(source: string): string {
  const text = source.trim();
  let end = text.length;
  while (text[end - 1] === "#") end--;
  return end === 0 || /[ \t]/.test(text[end - 1]) ? text.slice(0, end).trimEnd() : text;
}

/** Ends each section where the next heading of its level, or a higher one, starts, and the last ones at `end`. */
function closeSections(headings: Heading[], end: number): void {
  const open: Heading[] = [];
  for (const heading of headings) {
    while (open.length > 0 && open.at(-1)!.level >= heading.level) open.pop()!.end = heading.start;
    heading.end = end;
    open.push(heading);
  }
}

class BlockScanner {
  readonly blocks: Blocks = {
    runs: [],
    fences: [],
    indentedCode: [],
    longSpans: [],
    definitions: [],
    footnotes: [],
    headings: [],
    taskBoxes: [],
  };
  readonly #cursor: LineCursor;
  readonly #longSpans: LongSpans;
  readonly #containers: Container[] = [];
  #leaf: Leaf | undefined;
  #lineStart = 0;
  #lineEnd = 0;
  /** How many of the containers this line goes on in. */
  #depth = 0;

  constructor(readonly text: string, readonly lineOf: (offset: number) => number) {
    this.#cursor = new LineCursor(text);
    this.#longSpans = new LongSpans(text);
  }

  /** Reads the line at `start`, and returns where to go on. */
  readLine(start: number): number {
    const cursor = this.#cursor;
    const containers = this.#containers;
    this.#lineStart = start;
    this.#lineEnd = nextLineStart(this.text, start);
    cursor.startLine(start);
    this.#depth = 0;
    while (this.#depth < containers.length && continues(containers[this.#depth], cursor)) {
      containers[this.#depth].empty = false;
      this.#depth++;
    }
    if (this.#depth === containers.length && this.#continueVerbatim()) return this.#lineEnd;
    if (this.#openBlocks()) return this.#lineEnd;
    if (cursor.isBlank) this.#closeBlocks();
    else this.#readText();
    return this.#lineEnd;
  }

  finish(): Blocks {
    this.#lineStart = this.text.length;
    this.#depth = 0;
    this.#closeBlocks();
    closeSections(this.blocks.headings.filter(({ nested }) => !nested), this.text.length);
    return this.blocks;
  }

  /** Whether an open fence or block of HTML takes the line. */
  #continueVerbatim(): boolean {
    const leaf = this.#leaf;
    const { next, indent } = this.#cursor;
    if (leaf?.kind === "fence") {
      leaf.span.end = this.#lineEnd;
      const mayClose = indent < CODE_INDENT && this.text.startsWith(leaf.fence, next);
      if (mayClose && startsAt(CLOSING_FENCE, this.text, next)) this.#leaf = undefined;
      return true;
    }
    if (leaf?.kind !== "html" || (this.#cursor.isBlank && !leaf.block.end)) return false;
    leaf.run.end = this.#lineEnd;
    if (leaf.block.end?.test(this.text.slice(next, this.#lineEnd))) this.#leaf = undefined;
    return true;
  }

  /** Opens the blocks that start on this line. True when the last of them has taken the rest of it. */
  #openBlocks(): boolean {
    const cursor = this.#cursor;
    while (!cursor.isBlank) {
      const inParagraph = this.#leaf?.kind === "paragraph";
      const interrupts = inParagraph && this.#depth === this.#containers.length;
      let container: Container | undefined;
      if (cursor.indent >= CODE_INDENT) {
        // Outliners indent an item as far as they like.
        const mayBeItem = this.#leaf?.kind !== "indented" && this.#depth < MAX_DEPTH;
        container = mayBeItem ? openItem(cursor, interrupts) : undefined;
        if (!container && !inParagraph) return this.#addIndentedCode();
      } else if (startsAt(BLOCK_START, this.text, cursor.next)) {
        if (this.#openLeaf(inParagraph, interrupts)) return true;
        if (this.#depth < MAX_DEPTH) container = openContainer(cursor, interrupts);
      }
      if (!container) return false;
      this.#closeBlocks();
      this.#depth = this.#containers.push(container);
      const isTask = container.kind === "item" && startsAt(TASK_BOX, this.text, cursor.next);
      if (isTask) this.blocks.taskBoxes.push(cursor.next);
    }
    return false;
  }

  #openLeaf(inParagraph: boolean, interrupts: boolean): boolean {
    const { text } = this;
    const { next } = this.#cursor;
    const first = text[next];
    if (first === "#") return this.#openHeading();
    if (first === "<") return this.#openHtml(inParagraph);
    if (first === "`" || first === "~") return this.#openFence();
    if (interrupts && startsAt(UNDERLINE, text, next) && this.#underline(first === "=" ? 1 : 2)) return true;
    if (!startsAt(RULE, text, next)) return false;
    this.#closeBlocks();
    return true;
  }

  #openHeading(): boolean {
    const { next } = this.#cursor;
    const level = matchAt(HEADING, this.text, next)?.[0].length;
    if (!level) return false;
    this.#closeBlocks();
    this.#addHeading(level, withoutClosingMarks(this.text.slice(next + level, this.#lineEnd)), this.#lineStart);
    this.#extendRun(this.#addRun(next + level, false), next + level);
    return true;
  }

  #underline(level: number): boolean {
    const leaf = this.#leaf;
    if (leaf?.kind !== "paragraph" || !leaf.mayBeHeading) return false;
    const { run } = leaf;
    const hadDefinitions = this.#takeDefinitions(run);
    if (run.start === run.end) return false;
    const lines = textOfRun(this.text, run).trim().split("\n");
    this.#addHeading(level, lines.map((line) => line.trim()).join(" "), hadDefinitions ? run.start : leaf.lineStart);
    this.#leaf = undefined;
    return true;
  }

  #addHeading(level: number, text: string, start: number): void {
    const contentStart = this.#lineEnd;
    const heading: Heading = { level, text, line: this.lineOf(start), start, contentStart, end: contentStart };
    this.blocks.headings.push(heading);
    const container = this.#containers.at(-1);
    if (!container) return;
    heading.nested = true;
    container.headings ??= [];
    container.headings.push(heading);
  }

  #openFence(): boolean {
    const { next } = this.#cursor;
    const fence = matchAt(FENCE, this.text, next)?.[0];
    if (!fence) return false;
    this.#closeBlocks();
    const span = { start: next, end: this.#lineEnd };
    this.blocks.fences.push(span);
    this.#leaf = { kind: "fence", span, fence };
    return true;
  }

  #openHtml(inParagraph: boolean): boolean {
    const { next } = this.#cursor;
    const block = htmlBlockOf(this.text.slice(next, this.#lineEnd), inParagraph);
    if (!block) return false;
    this.#closeBlocks();
    this.#leaf = { kind: "html", run: this.#addRun(next, true), block };
    return this.#continueVerbatim();
  }

  #addIndentedCode(): true {
    this.#closeBlocks();
    this.blocks.indentedCode.push({ start: this.#cursor.next, end: this.#lineEnd });
    this.#leaf = { kind: "indented" };
    return true;
  }

  /** A paragraph goes on even where the line lacks its containers' marks. */
  #readText(): void {
    const { next } = this.#cursor;
    const isTableRow = this.text[next] === "|";
    let leaf = this.#leaf;
    if (leaf?.kind !== "paragraph" || isTableRow) {
      this.#closeBlocks();
      const mayBeHeading = !isTableRow && !this.text.startsWith("%%", next);
      leaf = { kind: "paragraph", run: this.#addRun(next, false), lineStart: this.#lineStart, mayBeHeading };
      this.#leaf = leaf;
    }
    this.#extendRun(leaf.run, next);
  }

  #addRun(start: number, html: boolean): Run {
    const run = { start, end: start, html, quoted: this.#containers.some(({ kind }) => kind === "quote") };
    this.blocks.runs.push(run);
    return run;
  }

  /** Adds the rest of the line. A long comment or formula ends the run, and what follows it is a run of its own. */
  #extendRun(first: Run, from: number): void {
    let run = first;
    let span = this.#longSpans.openedIn(from, this.#lineEnd);
    while (span) {
      run.end = span.start;
      this.#closeLeaf();
      this.blocks.longSpans.push(span);
      this.#lineEnd = nextLineStart(this.text, span.end);
      run = this.#addRun(span.end, false);
      span = this.#longSpans.openedIn(span.end, this.#lineEnd);
    }
    run.end = this.#lineEnd;
  }

  /** Takes the definitions off the start of a paragraph, and says whether it had any. */
  #takeDefinitions(run: Run): boolean {
    if (this.text[run.start] !== "[" || this.text[run.start + 1] === "[") return false;
    const source = textOfRun(this.text, run);
    const offset = run.start;
    for (let found = readDefinition(source, 0); found; found = readDefinition(source, found.after)) {
      const lines = { start: run.start, end: offset + found.after };
      this.blocks.definitions.push({ ...found, start: offset + found.start, end: offset + found.end, lines });
      run.start = lines.end;
    }
    return run.start > offset;
  }

  #closeLeaf(): void {
    if (this.#leaf?.kind === "paragraph") this.#takeDefinitions(this.#leaf.run);
    this.#leaf = undefined;
  }

  /** Closes the leaf, and the containers that this line is not in. */
  #closeBlocks(): void {
    this.#closeLeaf();
    while (this.#containers.length > this.#depth) {
      const { kind, start, headings } = this.#containers.pop()!;
      if (kind === "footnote") this.blocks.footnotes.push({ start, end: this.#lineStart });
      if (headings) closeSections(headings, this.#lineStart);
    }
  }
}

/** `text` must hold no lone carriage return. */
export function scanBlocks(text: string, bodyStart: number, lineOf: (offset: number) => number): Blocks {
  const scanner = new BlockScanner(text, lineOf);
  let at = bodyStart;
  while (at < text.length) at = scanner.readLine(at);
  return scanner.finish();
}
