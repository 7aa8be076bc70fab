// HTML in Markdown: where a block of it starts and ends, and what a tag's attributes say.
import { matchAt } from "./_text.ts";

const ATTRIBUTE_NAME = String.raw`[a-z_:][\w.:-]*`;
const ATTRIBUTE_VALUE = String.raw`(?:[^\s"'=<>\x60]+|'[^']*'|"[^"]*")`;
/** The count is bounded because the pattern keeps a step on its stack for each attribute. */
const ATTRIBUTES = String.raw`(?:\s+${ATTRIBUTE_NAME}(?:\s*=\s*${ATTRIBUTE_VALUE})?){0,100}`;
/** The group is the name of an opening tag. */
export const HTML_TAG = new RegExp(String.raw`<([a-z][a-z\d-]*)${ATTRIBUTES}\s*/?>|</[a-z][a-z\d-]*\s*>`, "iy");
const ATTRIBUTE = new RegExp(String.raw`\s(${ATTRIBUTE_NAME})\s*=\s*(${ATTRIBUTE_VALUE})`, "gi");

const BLOCK_ELEMENTS = `address article aside base basefont blockquote body caption center col colgroup dd details
  dialog dir div dl dt fieldset figcaption figure footer form frame frameset h[1-6] head header hr html iframe legend li
  link main menu menuitem nav noframes ol optgroup option p param search section summary table tbody td tfoot th thead
  title tr track ul`.split(/\s+/);

export interface HtmlBlock {
  /** What its last line holds. Without it, the block ends at a blank line. */
  end?: RegExp;
}

const BLOCKS: (HtmlBlock & { start: RegExp })[] = [
  { start: /^<(?:script|pre|style|textarea)(?:[\s>]|$)/i, end: /<\/(?:script|pre|style|textarea)>/i },
  { start: /^<!--/, end: /-->/ },
  { start: /^<\?/, end: /\?>/ },
  { start: /^<![a-z]/i, end: />/ },
  { start: /^<!\[CDATA\[/, end: /\]\]>/ },
  { start: new RegExp(String.raw`^</?(?:${BLOCK_ELEMENTS.join("|")})(?:\s|/?>|$)`, "i") },
];

export function htmlBlockOf(line: string, inParagraph: boolean): HtmlBlock | undefined {
  const block = BLOCKS.find(({ start }) => start.test(line));
  if (block || inParagraph) return block;
  const isLoneTag = matchAt(HTML_TAG, line, 0)?.[0].length === line.trimEnd().length;
  return isLoneTag ? {} : undefined;
}

export interface Attribute {
  /** In lower case. */
  name: string;
  /** As written, without its quotes. */
  value: string;
  /** Where the value starts in the tag. */
  start: number;
}

function srcsetUrls({ value, start }: Attribute): Attribute[] {
  return Array.from(value.matchAll(/(?:^|,)\s*([^\s,]+)/g), (match) => {
    const [whole, url] = match;
    return { name: "src", value: url, start: start + match.index + whole.length - url.length };
  });
}

/** Each image of a `srcset` is given as a `src`. */
export function attributesOf(tag: string): Attribute[] {
  return [...tag.matchAll(ATTRIBUTE)].flatMap((match) => {
    const [whole, name, written] = match;
    const quotes = /^["']/.test(written) ? 1 : 0;
    const attribute = {
      name: name.toLowerCase(),
      value: written.slice(quotes, written.length - quotes),
      start: match.index + whole.length - written.length + quotes,
    };
    return attribute.name === "srcset" && !attribute.value.includes("data:") ? srcsetUrls(attribute) : [attribute];
  });
}
