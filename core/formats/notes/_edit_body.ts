import { Problem } from "../../base/problem.ts";
import { lineEndingOf, withLineEnding } from "../../base/text.ts";
import { splitFrontmatter } from "./_frontmatter.ts";
import { findSection } from "./_sections.ts";
import { lineCounter, nextLineStart, type Span } from "./_text.ts";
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
function filledSpan(text: string): Span | undefined {
  const first = text.search(/\S/);
  if (first === -1) return undefined;
  const last = text.trimEnd().length;
  return { start: text.lastIndexOf("\n", first) + 1, end: last + text.slice(last).search(/[\r\n]|$/) };
}

function asBlock(content: string, ending: string): string {
  const span = filledSpan(content);
  return span ? withLineEnding(content.slice(span.start, span.end), ending) : "";
}

/** Adds content at the end, after one blank line. A file that had no final newline still has none. */
export function appendBlock(text: string, content: string): string {
  const ending = lineEndingOf(text);
  const block = asBlock(content, ending);
  if (block === "") return text;
  if (text === splitFrontmatter(text).bom) return text + block + ending;
  if (!text.endsWith("\n")) return text + ending + ending + block;
  return text + (/(?:^|\n)\r?\n$/.test(text.slice(-3)) ? "" : ending) + block + ending;
}

const VARIABLE_SPELLING = /\r\n|[^\0-\x7f]/gu;

function decomposed(text: string): string {
  return text.replace(VARIABLE_SPELLING, (found) => found === "\r\n" ? "\n" : found.normalize("NFD"));
}

/** Turns ascending offsets in `decomposed(text)` into offsets in `text`; undefined inside a character. */
function originalOffsets(text: string, offsets: number[]): (number | undefined)[] {
  const spellings = text.matchAll(VARIABLE_SPELLING);
  let next = spellings.next().value;
  let growth = 0;
  let reached = 0;
  return offsets.map((offset) => {
    for (; next && next.index + growth < offset; next = spellings.next().value) {
      growth += decomposed(next[0]).length - next[0].length;
      reached = next.index + next[0].length + growth;
    }
    return offset < reached ? undefined : offset - growth;
  });
}

/** Knuth-Morris-Pratt, overlaps included. `indexOf` takes the product of the two lengths on repetitive text. */
function* matchStarts(haystack: string, needle: string): Generator<number> {
  const borders = new Int32Array(needle.length);
  function advance(matched: number, code: number): number {
    while (matched > 0 && needle.charCodeAt(matched) !== code) matched = borders[matched - 1];
    return needle.charCodeAt(matched) === code ? matched + 1 : 0;
  }
  for (let at = 1; at < needle.length; at++) borders[at] = advance(borders[at - 1], needle.charCodeAt(at));
  for (let at = 0, matched = 0; at < haystack.length; at++) {
    matched = advance(matched, haystack.charCodeAt(at));
    if (matched === needle.length) yield at + 1 - matched;
  }
}

const MOST_MATCHES = 10;

/** Matches that would part a letter from its accent, or a Korean syllable from its last letter, do not count. */
function occurrences(text: string, old: string): Span[] {
  const haystack = decomposed(text);
  const needle = decomposed(old);
  const starts = matchStarts(haystack, needle)
    .filter((at) => !/[\u0300-\u036f\u1160-\u11ff\u3099\u309a]/.test(haystack.charAt(at + needle.length)))
    .take(MOST_MATCHES + 1).toArray();
  const ends = originalOffsets(text, starts.map((start) => start + needle.length));
  return originalOffsets(text, starts).flatMap((start, n) => {
    const end = ends[n];
    return start === undefined || end === undefined ? [] : [{ start, end }];
  });
}

function notFound(text: string, old: string): Problem {
  const firstLine = old.trim().split("\n", 1)[0].trim().slice(0, 200);
  const near = firstLine ? text.toLowerCase().indexOf(firstLine.toLowerCase()) : -1;
  const hint = near === -1 ? "" : ` Something like it starts on line ${lineCounter(text.toLowerCase())(near)}.`;
  return new Problem(
    "patch_not_found",
    `The text to replace is not in the note.${hint}`,
    "Read the note again and copy the text exactly, with its spaces and letter case.",
  );
}

/** Replaces the one occurrence of literal text. Line endings and Unicode forms need not agree. */
export function patchText(text: string, old: string, replacement: string): string {
  if (old === "") throw new Problem("invalid_argument", "The text to replace is empty.", "To add text, append it.");
  const found = occurrences(text, old);
  if (found.length === 0) throw notFound(text, old);
  if (found.length > 1) {
    const lineOf = lineCounter(text);
    const lines = [...new Set(found.map(({ start }) => lineOf(start)))];
    const times = found.length > MOST_MATCHES ? `more than ${MOST_MATCHES}` : found.length;
    throw new Problem(
      "ambiguous_patch",
      `The text to replace occurs ${times} times, on line${lines.length > 1 ? "s" : ""} ${lines.join(", ")}.`,
      "Include more of the text around it, so that it occurs once.",
    );
  }
  const [{ start, end }] = found;
  if (old === replacement) return text;
  const rest = text.slice(start, nextLineStart(text, start));
  const ending = lineEndingOf(rest.endsWith("\n") ? rest : text);
  return text.slice(0, start) + withLineEnding(replacement, ending) + text.slice(end);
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
  const filled = filledSpan(section);
  if (block === "" && (mode !== "replace" || !filled)) return text;
  const before = text.slice(0, contentStart);
  if (!filled) return before + (before.endsWith("\n") ? block + ending : ending + block) + text.slice(contentStart);
  if (block === "") return before + text.slice(nextLineStart(text, contentStart + filled.end));
  const present = section.slice(filled.start, filled.end);
  const [upper, lower] = mode === "append" ? [present, block] : [block, present];
  const edited = mode === "replace" ? block : joinBlocks(upper, lower, ending);
  return before + section.slice(0, filled.start) + edited + text.slice(contentStart + filled.end);
}
