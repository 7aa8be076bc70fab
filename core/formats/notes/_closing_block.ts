// Finds what closes a note or a section and must stay last: settings in a comment, definitions and footnotes.
import { scanBlocks } from "./_blocks.ts";
import { splitFrontmatter } from "./_frontmatter.ts";
import type { Span } from "./_text.ts";

const ONE_LINE_COMMENT = /^(?:<!--.*-->|%%.*%%)$/;
/** Any other comment at the very end may close a part that a program writes, so new text goes below it. */
const SETTINGS_COMMENT = /^(?:<!--|%%)\s*(?:[\w-]+:settings|vim?:|local variables:|markdownlint-configure-file)/i;

/** Where the closing block of `part` starts, or its end when it has none. */
export function closingBlockStart(text: string, part: Span): number {
  const blocks = scanBlocks(text, splitFrontmatter(text).bodyStart, () => 0);
  const sourceOf = ({ start, end }: Span): string => text.slice(start, end).trim();
  const comments = blocks.runs.filter((run) => /^(?:<!--|%%)/.test(sourceOf(run)));
  const closers = new Set([
    ...blocks.definitions.map(({ lines }) => lines),
    ...blocks.footnotes,
    ...blocks.longSpans.filter(({ start }) => text.startsWith("%%", start)),
    ...comments.filter((comment) => SETTINGS_COMMENT.test(sourceOf(comment))),
  ]);
  const labels = comments.filter((comment) => ONE_LINE_COMMENT.test(sourceOf(comment)));

  let start = part.end;
  for (const span of [...closers, ...labels].sort((a, b) => b.end - a.end || a.start - b.start)) {
    if (span.start >= start || span.start < part.start) continue;
    const startsLine = span.start === part.start || text[span.start - 1] === "\n";
    const isNextAbove = startsLine && text.slice(span.end, start).trim() === "";
    // A comment above definitions is their label.
    if (!isNextAbove || (!closers.has(span) && start === part.end)) break;
    start = span.start;
  }
  return start;
}
