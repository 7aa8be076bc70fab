// Blanks out code, formulas and comments, so that links and tags are not found inside them.
import { BOM, matchAt, nextLineStart, type Span } from "./_text.ts";

/** Stands in for each masked character, so that offsets do not change. */
const MASK = "\0";

/** What opens a masked span, or an escape that keeps it from doing so. */
const OPENER = /\\[\\`%$<]|`+|%%|<!--|\$\$/g;
const BACKTICKS = /`+/g;
const PARAGRAPH_END = /\n[ \t>]*(?:\r?\n|(?:[-*+]|\d{1,9}[.)]|#{1,6})[ \t]|```|~~~|\|)/g;
const CLOSERS: Record<string, string> = { "%%": "%%", "<!--": "-->", "$$": "$$" };

/** Finds code spans, formulas and comments from left to right, looking at each character a bounded number of times. */
export class InlineMasker {
  readonly hidden: Span[] = [];
  readonly comments: Span[] = [];
  #nextOpener: RegExpExecArray | null;
  #paragraphEnd = -1;
  /** For each length of backtick run in the paragraph, where the last one starts. */
  #lastRuns = new Map<number, number>();
  /** Openers whose closer is nowhere in the rest of the text. */
  #unclosed = new Set<string>();

  constructor(readonly text: string, from: number) {
    this.#nextOpener = matchAt(OPENER, text, from);
  }

  /** Masks what opens on a line, and returns where the next line that is not inside it starts. */
  maskLine(from: number, lineEnd: number, isHeading: boolean): number {
    const { text } = this;
    if (this.#nextOpener && this.#nextOpener.index < from) this.#nextOpener = matchAt(OPENER, text, from);
    while (this.#nextOpener && this.#nextOpener.index < lineEnd) {
      const opener = this.#nextOpener[0];
      const start = this.#nextOpener.index;
      let end: number | undefined;
      if (opener[0] === "`") end = this.#codeEnd(start, opener.length, isHeading ? lineEnd : undefined);
      else if (opener[0] !== "\\") end = this.#pairEnd(start, opener, start === from, lineEnd);
      if (end !== undefined) {
        this.hidden.push({ start, end });
        if (opener === "%%" || opener === "<!--") this.comments.push({ start, end });
        if (end >= lineEnd) lineEnd = nextLineStart(text, end);
      }
      this.#nextOpener = matchAt(OPENER, text, end ?? start + opener.length);
    }
    return lineEnd;
  }

  /** A code span ends at the next run of as many backticks in its paragraph, or before `limit` when that is given. */
  #codeEnd(start: number, length: number, limit: number | undefined): number | undefined {
    const { text } = this;
    if (start >= this.#paragraphEnd) this.#enterParagraph(start, limit);
    if ((this.#lastRuns.get(length) ?? -1) <= start) return undefined;
    let run = matchAt(BACKTICKS, text, start + length);
    while (run && run[0].length !== length) run = BACKTICKS.exec(text);
    return run ? run.index + length : undefined;
  }

  #enterParagraph(start: number, limit: number | undefined): void {
    const { text } = this;
    this.#paragraphEnd = limit ?? matchAt(PARAGRAPH_END, text, start)?.index ?? text.length;
    this.#lastRuns.clear();
    // `matchAll` starts where the pattern's last search ended.
    BACKTICKS.lastIndex = 0;
    for (const run of text.slice(start, this.#paragraphEnd).matchAll(BACKTICKS)) {
      this.#lastRuns.set(run[0].length, start + run.index);
    }
  }

  #pairEnd(start: number, opener: string, startsLine: boolean, lineEnd: number): number | undefined {
    if (this.#unclosed.has(opener)) return undefined;
    const closer = CLOSERS[opener];
    const at = this.text.indexOf(closer, start + opener.length);
    if (at === -1) {
      this.#unclosed.add(opener);
      return undefined;
    }
    // In the middle of a line, `$$` is more often a price or a process id than a formula that spans lines.
    if (opener === "$$" && !startsLine && at >= lineEnd) return undefined;
    return at + closer.length;
  }
}

/** Masks spans, which must be in order. What starts a line after one still does. */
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
