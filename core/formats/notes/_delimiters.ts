// Finds where code spans, formulas and comments close, looking at each character a bounded number of times.
import { matchAt, type Span } from "./_text.ts";

const BACKTICKS = /`+/g;
const OPENER = /\\[\\`%$]|`+|%%|\$\$/g;

/** The closers in one text. Ask from left to right. */
export class Closers {
  /** For each length of backtick run, where the last one starts. */
  #lastRuns?: Map<number, number>;
  /** Where each closer was last found, or -1 when the rest of the text has none. */
  #found?: Map<string, number>;

  constructor(readonly text: string) {}

  /** A code span ends after the next run of as many backticks. */
  codeEnd(start: number, length: number): number | undefined {
    const { text } = this;
    this.#lastRuns ??= new Map(Array.from(text.matchAll(/`+/g), (run) => [run[0].length, run.index]));
    if ((this.#lastRuns.get(length) ?? -1) <= start) return undefined;
    let run = matchAt(BACKTICKS, text, start + length);
    while (run && run[0].length !== length) run = BACKTICKS.exec(text);
    return run ? run.index + length : undefined;
  }

  /** The offset just past the next `closer`. */
  after(closer: string, from: number): number | undefined {
    this.#found ??= new Map();
    let at = this.#found.get(closer);
    if (at === undefined || (at !== -1 && at < from)) {
      at = this.text.indexOf(closer, from);
      this.#found.set(closer, at);
    }
    return at === -1 ? undefined : at + closer.length;
  }
}

/** Obsidian's `%%` comments and `$$` formulas may span lines, whatever blocks those lines would make. */
export class LongSpans {
  readonly #closers: Closers;

  constructor(readonly text: string) {
    this.#closers = new Closers(text);
  }

  /** The one that opens between `start` and `lineEnd`, and closes on a later line. */
  openedIn(start: number, lineEnd: number): Span | undefined {
    const nextMark = Math.min(
      this.#closers.after("%%", start) ?? Infinity,
      this.#closers.after("$$", start) ?? Infinity,
    );
    if (nextMark > lineEnd) return undefined;
    const line = new Closers(this.text.slice(start, lineEnd));
    for (let match = matchAt(OPENER, line.text, 0); match; match = OPENER.exec(line.text)) {
      const { 0: opener, index } = match;
      if (opener[0] === "\\") continue;
      const closed = opener[0] === "`" ? line.codeEnd(index, opener.length) : line.after(opener, OPENER.lastIndex);
      if (closed !== undefined) {
        OPENER.lastIndex = closed;
        continue;
      }
      // In the middle of a line, `$$` is more often a price or a process id than a formula.
      const maySpanLines = opener === "%%" || (opener === "$$" && index === 0);
      const end = maySpanLines ? this.#closers.after(opener, lineEnd) : undefined;
      if (end !== undefined) return { start: start + index, end };
    }
    return undefined;
  }
}
