export const BOM = "\uFEFF";

export interface Span {
  start: number;
  end: number;
}

export interface Splice extends Span {
  text: string;
}

/** Applies replacements that do not overlap. Insertions at one offset keep their order. */
export function applySplices(text: string, splices: Splice[]): string {
  let result = "";
  let at = 0;
  for (const splice of splices.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    result += text.slice(at, splice.start) + splice.text;
    at = splice.end;
  }
  return result + text.slice(at);
}

/** Runs a sticky or global pattern from an offset. */
export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** The offset just past the line that holds `at`. */
export function nextLineStart(text: string, at: number): number {
  const lineBreak = text.indexOf("\n", at);
  return lineBreak === -1 ? text.length : lineBreak + 1;
}

/** The text with each lone carriage return, the line end of classic Mac OS, as a line feed. Offsets do not change. */
export function withoutLoneCr(text: string): string {
  return text.includes("\r") ? text.replace(/\r(?!\n)/g, "\n") : text;
}

/** Runs an edit that knows only LF and CRLF on a text whose lines may all end in a lone carriage return. */
export function keepingLoneCr(text: string, edit: (text: string) => string): string {
  if (text.includes("\n") || !text.includes("\r")) return edit(text);
  return edit(withoutLoneCr(text)).replace(/\r?\n/g, "\r");
}

/** Replaces each character of the spans, which may overlap, by NUL. What starts a line after one still does. */
export function mask(text: string, spans: Span[]): string {
  let result = "";
  let at = 0;
  for (const span of spans.toSorted((a, b) => a.start - b.start)) {
    const start = Math.max(at, span.start);
    const { end } = span;
    if (end <= start) continue;
    const last = text[end - 1] === "\n" || text[end - 1] === BOM ? "\n" : "\0";
    result += text.slice(at, start) + "\0".repeat(end - start - 1) + last;
    at = end;
  }
  return result + text.slice(at);
}

/** Gives the line of an offset. Offsets in ascending order cost one pass in all; going back starts from the top. */
export function lineCounter(source: string): (offset: number) => number {
  const text = withoutLoneCr(source);
  let line = 1;
  let start = 0;
  let end = text.indexOf("\n");
  return (offset) => {
    if (offset < start) {
      line = 1;
      start = 0;
      end = text.indexOf("\n");
    }
    while (end !== -1 && end < offset) {
      line++;
      start = end + 1;
      end = text.indexOf("\n", start);
    }
    return line;
  };
}
