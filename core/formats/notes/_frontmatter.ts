import { BOM } from "./_text.ts";

export interface Split {
  bom: string;
  /** The lines between the two `---`, with their endings. Absent when the note has no frontmatter. */
  yaml?: string;
  /** Where `yaml` starts in the text. */
  yamlStart: number;
  bodyStart: number;
}

const OPENING = /---[ \t]*\r?\n/y;
const CLOSING = /\n---[ \t]*(?:\r?\n|\r?$)/g;

export function splitFrontmatter(text: string): Split {
  const bom = text.startsWith(BOM) ? BOM : "";
  OPENING.lastIndex = bom.length;
  if (OPENING.test(text)) {
    const yamlStart = OPENING.lastIndex;
    CLOSING.lastIndex = yamlStart - 1;
    const closing = CLOSING.exec(text);
    if (closing) {
      return { bom, yaml: text.slice(yamlStart, closing.index + 1), yamlStart, bodyStart: CLOSING.lastIndex };
    }
  }
  return { bom, yamlStart: bom.length, bodyStart: bom.length };
}

/** Frontmatter saved with the line endings of classic Mac OS, which must not pass for a note that has none. */
export const LONE_CR_FRONTMATTER = /^\uFEFF?---[ \t]*\r(?!\n)/;
export const LONE_CR_FAULT = "its lines end in a lone carriage return, not in LF or CRLF";

/** Whether content, put at the top of a file, would be more than body. A lone horizontal rule is body. */
export function startsWithFrontmatter(content: string): boolean {
  return splitFrontmatter(content).bodyStart > 0;
}
