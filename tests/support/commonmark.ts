// What the reference parser, commonmark.js, sees in a text.
import { Parser } from "commonmark";

export interface ReferenceReading {
  /** Decoded, of links and images alike. */
  destinations: string[];
  /** Each as its level and its last line. */
  headings: string[];
  /** What each code block holds, and each code span. */
  codeBlocks: string[];
  codeSpans: string[];
}

function decoded(url: string): string {
  return url.replace(/(?:%[\da-f]{2})+/gi, (run) => {
    const bytes = Uint8Array.from(run.slice(1).split("%"), (hex) => parseInt(hex, 16));
    return new TextDecoder().decode(bytes);
  });
}

export function referenceReading(text: string): ReferenceReading {
  const reading: ReferenceReading = { destinations: [], headings: [], codeBlocks: [], codeSpans: [] };
  const walker = new Parser().parse(text).walker();
  for (let step = walker.next(); step; step = walker.next()) {
    const { node, entering } = step;
    if (!entering) continue;
    if (node.type === "link" || node.type === "image") reading.destinations.push(decoded(node.destination));
    if (node.type === "heading") reading.headings.push(`${node.level} ${node.sourcepos[1][0]}`);
    if (node.type === "code") reading.codeSpans.push(node.literal);
    if (node.type === "code_block") reading.codeBlocks.push(node.literal);
  }
  return reading;
}
