// In a table of logins, the word that gives a value away is at the top of its column, and not beside it.
import type { Span } from "./_detector.ts";

const LABEL = /\b(?:password|passphrase|senha|secret|(?:api|access)[ _-](?:key|token))\W{0,4}$/i;
/** The line of dashes under a Markdown table's header. */
const DIVIDER = /\n[ \t>|:]{0,40}-[-:\t ]{0,400}\|[-:|\t ]*\r?\n/g;

/** The cells of a line that starts at `offset`, without the space around them. */
function cellsOf(line: string, offset: number): Span[] {
  return line.split(/(?<!\\)\|/).map((cell) => {
    const start = offset + cell.length - cell.trimStart().length;
    offset += cell.length + 1;
    return { start, end: start + cell.trim().length };
  });
}

/** The cells under each header that names a secret. */
export function* labelledCells(text: string): Generator<Span & { label: string }> {
  if (!text.includes("|")) return;
  let done = 0;
  for (const { 0: divider, index } of text.matchAll(DIVIDER)) {
    if (index < done) continue;
    const top = text.lastIndexOf("\n", index - 1) + 1;
    const labels = text.slice(top, index).split(/(?<!\\)\|/).map((name) => LABEL.exec(name.trim())?.[0]);
    if (!labels.some(Boolean)) continue;
    const row = /[^\n|]*\|[^\n]*\n?/y;
    row.lastIndex = index + divider.length;
    for (let line; (line = row.exec(text)); done = line.index) {
      for (const [column, cell] of cellsOf(line[0], line.index).entries()) {
        const label = labels[column];
        if (label && cell.end > cell.start) yield { ...cell, label };
      }
    }
  }
}
