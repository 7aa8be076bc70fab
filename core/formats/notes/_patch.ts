// Replaces literal text in a note, whatever line endings and Unicode form each of the two uses.
import { Problem } from "../../base/problem.ts";
import { lineEndingOf, withLineEnding } from "../../base/text.ts";
import { splitFrontmatter } from "./_frontmatter.ts";
import { keepingLoneCr, lineCounter, nextLineStart, type Span, withoutLoneCr } from "./_text.ts";

const MAX_MATCHES = 10;
const MAX_HINT_LENGTH = 200;
/** What can be stored in more than one way: a line break, and any character outside ASCII. */
const VARIABLE_SPELLING = /\r\n|[^\0-\x7f]/gu;
/** An accent, or a later letter of a Korean syllable. Each belongs to the character before it. */
const COMBINING = /[\u0300-\u036f\u1160-\u11ff\u3099\u309a]/;

function decomposed(text: string): string {
  return text.replace(VARIABLE_SPELLING, (found) => found === "\r\n" ? "\n" : found.normalize("NFD"));
}

/** Turns ascending offsets in `decomposed(text)` into offsets in `text`; undefined inside a character. */
function originalOffsets(text: string, offsets: number[]): (number | undefined)[] {
  const spellings = text.matchAll(VARIABLE_SPELLING);
  let next = spellings.next().value;
  /** How much longer the decomposed text is, up to here. */
  let growth = 0;
  let lastCharacterEnd = 0;
  return offsets.map((offset) => {
    while (next && next.index + growth < offset) {
      growth += decomposed(next[0]).length - next[0].length;
      lastCharacterEnd = next.index + next[0].length + growth;
      next = spellings.next().value;
    }
    return offset < lastCharacterEnd ? undefined : offset - growth;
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
  let matched = 0;
  for (let at = 0; at < haystack.length; at++) {
    matched = advance(matched, haystack.charCodeAt(at));
    if (matched === needle.length) yield at + 1 - matched;
  }
}

/** Matches that would split a character do not count. */
function occurrences(text: string, old: string): Span[] {
  const haystack = decomposed(text);
  const needle = decomposed(old);
  const starts = matchStarts(haystack, needle)
    .filter((at) => !COMBINING.test(haystack.charAt(at + needle.length)))
    .take(MAX_MATCHES + 1)
    .toArray();
  const ends = originalOffsets(text, starts.map((start) => start + needle.length));
  return originalOffsets(text, starts).flatMap((start, index) => {
    const end = ends[index];
    return start === undefined || end === undefined ? [] : [{ start, end }];
  });
}

function notFound(text: string, old: string): Problem {
  const firstLine = old.trim().split("\n", 1)[0].trim().slice(0, MAX_HINT_LENGTH);
  const lowerText = text.toLowerCase();
  const near = firstLine ? lowerText.indexOf(firstLine.toLowerCase()) : -1;
  const hint = near === -1 ? "" : ` Something like it starts on line ${lineCounter(lowerText)(near)}.`;
  return new Problem(
    "patch_not_found",
    `The text to replace is not in the note.${hint}`,
    "Read the note again and copy the text exactly, with its spaces and letter case.",
  );
}

function ambiguous(text: string, found: Span[]): Problem {
  const lineOf = lineCounter(text);
  const lines = [...new Set(found.map(({ start }) => lineOf(start)))];
  const times = found.length > MAX_MATCHES ? `more than ${MAX_MATCHES}` : found.length;
  return new Problem(
    "ambiguous_patch",
    `The text to replace occurs ${times} times, on line${lines.length > 1 ? "s" : ""} ${lines.join(", ")}.`,
    "Include more of the text around it, so that it occurs once.",
  );
}

function replaceOnce(text: string, old: string, replacement: string): string {
  if (old === "") throw new Problem("invalid_argument", "The text to replace is empty.", "To add text, append it.");
  const everywhere = occurrences(text, old);
  // A title often repeats the first words of the body, and that makes them no less plain.
  const { bodyStart } = splitFrontmatter(text);
  const title = /^title:.*/im.exec(text.slice(0, bodyStart));
  const isInTitle = ({ start, end }: Span): boolean =>
    title !== null && start > title.index && end <= title.index + title[0].length;
  const outsideTitle = everywhere.filter((span) => !isInTitle(span));
  const found = outsideTitle.length === 1 && outsideTitle[0].start >= bodyStart ? outsideTitle : everywhere;
  if (found.length === 0) throw notFound(text, old);
  if (found.length > 1) throw ambiguous(text, found);
  if (old === replacement) return text;
  const [{ start, end }] = found;
  const restOfLine = text.slice(start, nextLineStart(text, start));
  const ending = lineEndingOf(restOfLine.endsWith("\n") ? restOfLine : text);
  return text.slice(0, start) + withLineEnding(replacement, ending) + text.slice(end);
}

/** Replaces the one occurrence of `old`. The replacement takes the line ending of the line where it starts. */
export function patchText(text: string, old: string, replacement: string): string {
  return keepingLoneCr(text, (lines) => replaceOnce(lines, lines === text ? old : withoutLoneCr(old), replacement));
}
