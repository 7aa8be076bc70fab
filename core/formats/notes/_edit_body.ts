import { lineEndingOf, withLineEnding } from "../../base/text.ts";
import { splitFrontmatter } from "./_frontmatter.ts";
import { findSection } from "./_sections.ts";
import { nextLineStart, type Span } from "./_text.ts";
import type { Heading, Note } from "./types.ts";

/** The body takes the file's line ending. */
export function replaceBody(text: string, body: string): string {
  const { yaml, bodyStart } = splitFrontmatter(text);
  const ending = lineEndingOf(text);
  const head = text.slice(0, bodyStart);
  const gap = yaml !== undefined && body !== "" && !head.endsWith("\n") ? ending : "";
  return head + gap + (text.includes("\n") ? withLineEnding(body, ending) : body);
}

/** From the first line that is not blank to the end of the last, without its line ending. */
function contentSpan(text: string): Span | undefined {
  const first = text.search(/\S/);
  if (first === -1) return undefined;
  const last = text.trimEnd().length;
  return { start: text.lastIndexOf("\n", first) + 1, end: last + text.slice(last).search(/[\r\n]|$/) };
}

function asBlock(content: string, ending: string): string {
  const span = contentSpan(content);
  return span ? withLineEnding(content.slice(span.start, span.end), ending) : "";
}

/** Adds content at the end, after one blank line. A file that had no final newline still has none. */
export function appendBlock(text: string, content: string): string {
  const ending = lineEndingOf(text);
  const block = asBlock(content, ending);
  if (block === "") return text;
  const isEmpty = text === splitFrontmatter(text).bom;
  if (isEmpty) return text + block + ending;
  if (!text.endsWith("\n")) return text + ending + ending + block;
  const endsInBlankLine = /(?:^|\n)\r?\n$/.test(text.slice(-3));
  return text + (endsInBlankLine ? "" : ending) + block + ending;
}

const LIST_ITEM = /^[ \t]*(?:[-*+]|\d+[.)])[ \t]/;
const TABLE_ROW = /^[ \t]*\|/;

/** Items join a list and rows a table. Anything else is a new paragraph. */
function joinBlocks(upper: string, lower: string, ending: string): string {
  const lastLine = upper.slice(upper.lastIndexOf("\n") + 1);
  const continues = [LIST_ITEM, TABLE_ROW].some((kind) => kind.test(lastLine) && kind.test(lower));
  return upper + ending + (continues ? "" : ending) + lower;
}

/** Edits what lies under a heading, subsections included. The heading and the blank lines around the content stay. */
export function editSection(
  note: Pick<Note, "path" | "text" | "headings">,
  heading: Heading | string,
  mode: "replace" | "append" | "prepend",
  content: string,
): string {
  const { text } = note;
  const { contentStart, end } = typeof heading === "string" ? findSection(note, heading) : heading;
  const ending = lineEndingOf(text);
  const block = asBlock(content, ending);
  const section = text.slice(contentStart, end);
  const span = contentSpan(section);
  const head = text.slice(0, contentStart);
  if (!span) {
    if (block === "") return text;
    const inserted = head.endsWith("\n") ? block + ending : ending + block;
    return head + inserted + text.slice(contentStart);
  }
  const contentEnd = contentStart + span.end;
  if (block === "") return mode === "replace" ? head + text.slice(nextLineStart(text, contentEnd)) : text;

  const existing = section.slice(span.start, span.end);
  let edited = block;
  if (mode === "append") edited = joinBlocks(existing, block, ending);
  if (mode === "prepend") edited = joinBlocks(block, existing, ending);
  return head + section.slice(0, span.start) + edited + text.slice(contentEnd);
}
