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

/** Whether content, put at the top of a file, would be more than body. A lone horizontal rule is body. */
export function startsWithFrontmatter(content: string): boolean {
  return splitFrontmatter(content).bodyStart > 0;
}
