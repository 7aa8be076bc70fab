import type { LinkText, ParsedYaml } from "./_yaml.ts";
import type { Frontmatter } from "./types.ts";

/** Tabs, control characters and odd line breaks, which are left to the full parser. */
const UNUSUAL = /[\x00-\x09\x0b\x0c\x0e-\x1f\x7f-\xa0\u2028\u2029\ufeff]|\r(?!\n)/;
/** `key: value`, `- item` or an empty line. The groups are the key, the item's indent, and the rest of the line. */
const LINE =
  /(?:([A-Za-z\u00c0-\ud7ff][\w\u00c0-\ud7ff -]{0,99})(?<! ):|( *)-)(?: +(?! )|(?=[\r\n]))([^\r\n]*)\r?\n|\r?\n/y;
const QUOTED = /^(?:"[^"\\]*"|'[^']*')$/;
const NOT_PLAIN = /^[-?:,[\]{}#&*!|>'"%@`+.~]|: |:$| #/;
const KEYWORD = /^(?:null|true|false)$/i;
const NUMBER_LIKE = /^\d(?:[\d.]*(?:[eE][-+]?\d+)?|[xo][\da-fA-F]+)$/;
const FLOW_ITEM = / *("[^"\\]*"|'[^']*'|[^ ,[\]{}"'](?:[^,[\]{}]*[^ ,[\]{}])?) *(?:,|\]$)/y;

/** Undefined stands for a spelling that is left to the full parser. */
function parseScalar(source: string): unknown {
  if (source === "") return null;
  if (QUOTED.test(source)) return source.slice(1, -1);
  if (source === "true" || source === "false") return source === "true";
  if (/^\d{1,15}$/.test(source)) return Number(source);
  return NOT_PLAIN.test(source) || KEYWORD.test(source) || NUMBER_LIKE.test(source) ? undefined : source;
}

function withoutTrailingSpaces(text: string): string {
  let end = text.length;
  while (text[end - 1] === " ") end--;
  return text.slice(0, end);
}

/**
 * Reads the frontmatter that nearly every note has, keys with one-line values and lists of them, many times faster
 * than the `yaml` package. Anything else gives undefined.
 */
export function parseFlatYaml(yaml: string): ParsedYaml | undefined {
  if (UNUSUAL.test(yaml)) return undefined;
  const values: Frontmatter = {};
  const keyOffsets = new Map<string, number>();
  const linkTexts: LinkText[] = [];
  let property = "";
  /** The items under the current key. Undefined when it has a value on its own line. */
  let listItems: unknown[] | undefined;
  let itemIndent: string | undefined;

  function read(source: string, start: number): unknown {
    const value = parseScalar(source);
    if (typeof value === "string" && value.includes("[")) {
      linkTexts.push({ property, value, start, end: start + source.length });
    }
    return value;
  }

  function readFlowList(source: string, start: number): unknown[] | undefined {
    if (source === "[]") return [];
    if (!source.endsWith("]")) return undefined;
    const items = [];
    FLOW_ITEM.lastIndex = "[".length;
    while (FLOW_ITEM.lastIndex < source.length) {
      const match = FLOW_ITEM.exec(source);
      if (!match) return undefined;
      const item = read(match[1], start + match.index + match[0].indexOf(match[1]));
      if (item === undefined) return undefined;
      items.push(item);
    }
    return items;
  }

  LINE.lastIndex = 0;
  while (LINE.lastIndex < yaml.length) {
    const match = LINE.exec(yaml);
    if (!match) return undefined;
    const [line, key, indent, rest] = match;
    if (rest === undefined) continue;
    const source = withoutTrailingSpaces(rest);
    const start = LINE.lastIndex - (line.endsWith("\r\n") ? 2 : 1) - rest.length;
    if (key === undefined) {
      const item = read(source, start);
      itemIndent ??= indent;
      if (!listItems || indent !== itemIndent || item === undefined) return undefined;
      listItems.push(item);
      values[property] = listItems;
    } else {
      if (keyOffsets.has(key) || KEYWORD.test(key)) return undefined;
      property = key;
      listItems = source === "" ? [] : undefined;
      itemIndent = undefined;
      keyOffsets.set(key, match.index);
      values[key] = source[0] === "[" ? readFlowList(source, start) : read(source, start);
      if (values[key] === undefined) return undefined;
    }
  }
  return { values, keyOffsets, linkTexts };
}
