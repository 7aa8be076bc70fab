import { Problem } from "../../base/problem.ts";
import { lineEndingOf, withLineEnding } from "../../base/text.ts";
import { closingBlockStart } from "./_closing_block.ts";
import { splitFrontmatter } from "./_frontmatter.ts";
import { findSection } from "./_sections.ts";
import { keepingLoneCr, nextLineStart, type Span } from "./_text.ts";
import type { Heading, Note } from "./types.ts";

type Mode = "replace" | "append" | "prepend";

const LIST_ITEM = /^[ \t]*(?:[-*+]|\d+[.)])[ \t]/;
const DELIMITER_ROW = /^(?=.*\|)[ \t|:]*-[- \t|:]*\r?$/m;

/** The body takes the file's line ending. */
export function replaceBody(saved: string, body: string): string {
  return keepingLoneCr(saved, (text) => {
    const { format, bodyStart } = splitFrontmatter(text);
    const ending = lineEndingOf(text);
    const head = text.slice(0, bodyStart);
    const gap = format && body !== "" && !head.endsWith("\n") ? ending : "";
    return head + gap + (text.includes("\n") ? withLineEnding(body, ending) : body);
  });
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

/** Items join a list, and rows a table, unless they start a table of their own. */
function continuesBlock(upper: string, lower: string): boolean {
  const lines = upper.split("\n");
  const lastBlock = lines.slice(lines.findLastIndex((line) => line.trim() === "") + 1);
  // An item's later lines are indented.
  const lastItem = lines.findLast((line) => LIST_ITEM.test(line) || /^\S/.test(line));
  if (LIST_ITEM.test(lower)) return LIST_ITEM.test(lastItem ?? "");
  const [firstLine, secondLine = ""] = lower.split("\n", 2);
  if (!firstLine.includes("|") || DELIMITER_ROW.test(secondLine)) return false;
  const lastLine = lines.at(-1)!;
  if (lastLine.trimStart().startsWith("|")) return firstLine.trimStart().startsWith("|");
  return lastLine.includes("|") && lastBlock.some((line) => DELIMITER_ROW.test(line));
}

function joinBlocks(upper: string, lower: string, ending: string): string {
  return upper + ending + (continuesBlock(upper, lower) ? "" : ending) + lower;
}

/** Where the part of `span` that an edit may touch ends. Definitions and settings that close it stay last. */
function editableEnd(text: string, span: Span, mode: Mode, block: string): number {
  const start = closingBlockStart(text, span);
  const firstLine = text.slice(start, nextLineStart(text, start)).trim();
  const repeatsIt = mode === "replace" && block.includes(firstLine);
  const addsToIt = mode === "append" && closingBlockStart(block, { start: 0, end: block.length }) === 0;
  // Settings must stay below even a new definition.
  return repeatsIt || (addsToIt && firstLine.startsWith("[")) ? span.end : start;
}

function editSpan(text: string, span: Span, mode: Mode, content: string): string {
  const ending = lineEndingOf(text);
  const block = asBlock(content, ending);
  const end = editableEnd(text, span, mode, block);
  const head = text.slice(0, span.start);
  const editable = text.slice(span.start, end);
  const filled = contentSpan(editable);
  if (!filled) {
    if (block === "") return text;
    if (end < span.end) return text.slice(0, end) + block + ending + ending + text.slice(end);
    return head + (head.endsWith("\n") ? block + ending : ending + block) + text.slice(span.start);
  }
  const contentEnd = span.start + filled.end;
  if (block === "") return mode === "replace" ? head + text.slice(nextLineStart(text, contentEnd)) : text;

  const existing = editable.slice(filled.start, filled.end);
  let edited = block;
  if (mode === "append") edited = joinBlocks(existing, block, ending);
  if (mode === "prepend") edited = joinBlocks(block, existing, ending);
  // A definition straight under a paragraph would be part of it.
  const gap = end < span.end && nextLineStart(text, contentEnd) === end ? ending : "";
  return head + editable.slice(0, filled.start) + edited + gap + text.slice(contentEnd);
}

/** Adds content at the end, but above closing settings or definitions. A file that had no final newline still has none. */
export function appendBlock(saved: string, content: string): string {
  return keepingLoneCr(saved, (text) => {
    const ending = lineEndingOf(text);
    const block = asBlock(content, ending);
    const { bom, bodyStart } = splitFrontmatter(text);
    if (block === "") return text;
    if (text === bom) return text + block + ending;
    const body = { start: bodyStart, end: text.length };
    const existing = text.slice(bodyStart).trimEnd();
    const isJoined = continuesBlock(existing, block) || editableEnd(text, body, "append", block) < body.end;
    if (isJoined) return editSpan(text, body, "append", content);
    if (!text.endsWith("\n")) return text + ending + ending + block;
    const endsInBlankLine = /(?:^|\n)\r?\n$/.test(text.slice(-3));
    return text + (endsInBlankLine ? "" : ending) + block + ending;
  });
}

/** Edits what lies under a heading, subsections included. The heading and the blank lines around the content stay. */
export function editSection(
  note: Pick<Note, "path" | "text" | "headings">,
  heading: Heading | string,
  mode: Mode,
  content: string,
): string {
  const { contentStart, end, nested, line } = typeof heading === "string" ? findSection(note, heading) : heading;
  if (nested) {
    const message = `The heading on line ${line} is inside a quote or a list item, which new lines would break.`;
    throw new Problem("invalid_argument", message, "Use patch_page.");
  }
  return keepingLoneCr(note.text, (text) => editSpan(text, { start: contentStart, end }, mode, content));
}
