// In a table of logins, the word that gives a value away is at the top of its column, and not beside it.
import type { Span } from "./_detector.ts";

const LABEL = /\b(?:password|passphrase|senha|secret|(?:api|access)[ _-](?:key|token))\W{0,4}$/i;
/** The line of dashes under a Markdown table's header. */
const DIVIDER = /\n[ \t>|:]{0,40}-[-:\t ]{0,400}\|[-:|\t ]*\r?\n/g;
const CELL_SEPARATOR = /(?<!\\)\|/;

/** The cells of a line that starts at `offset`, without the space around them. */
function cellsOf(line: string, offset: number): Span[] {
  return line.split(CELL_SEPARATOR).map((cell) => {
    const start = offset + cell.length - cell.trimStart().length;
    offset += cell.length + 1;
    return { start, end: start + cell.trim().length };
  });
}

/** The cells under each header that names a secret. */
export function* labelledCells(text: string): Generator<Span & { label: string }> {
  if (!text.includes("|")) return;
  let lastRowStart = 0;
  for (const { 0: divider, index } of text.matchAll(DIVIDER)) {
    if (index < lastRowStart) continue;
    const header = text.slice(text.lastIndexOf("\n", index - 1) + 1, index);
    const labels = header.split(CELL_SEPARATOR).map((name) => LABEL.exec(name.trim())?.[0]);
    if (!labels.some(Boolean)) continue;
    const rowPattern = /[^\n|]*\|[^\n]*\n?/y;
    rowPattern.lastIndex = index + divider.length;
    for (let row = rowPattern.exec(text); row; row = rowPattern.exec(text)) {
      lastRowStart = row.index;
      for (const [column, cell] of cellsOf(row[0], row.index).entries()) {
        const label = labels[column];
        if (label && cell.end > cell.start) yield { ...cell, label };
      }
    }
  }
}
