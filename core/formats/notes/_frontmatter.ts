import { isMapping, parseJson } from "../../base/json.ts";
import { BOM, matchAt, withoutLoneCr } from "./_text.ts";
import { isOwnKey } from "./_properties.ts";
import type { FrontmatterFormat } from "./types.ts";

export interface Split {
  bom: string;
  /** Both are absent when the note has no frontmatter. */
  format?: FrontmatterFormat;
  /** The lines between the two fences, with their endings. A lone carriage return is given as a line feed. */
  source?: string;
  /** Where `source` starts in the text. */
  sourceStart: number;
  bodyStart: number;
}

/** The group is the format that Eleventy lets the fence name. */
const OPENING = /(?:---(yaml|toml|json)?|\+\+\+)[ \t]*\r?\n/y;
const DASHES = /\n---[ \t]*(?:\r?\n|\r?$)/g;
const PLUSES = /\n\+\+\+[ \t]*(?:\r?\n|\r?$)/g;
/** Hugo's JSON has no fences. It takes one line, or ends with a brace at the start of a line. */
const JSON_END = /(?:^\ufeff?\{[^\n]*|\n)\}[ \t]*(?:\r?\n|\r?$)/;
const PAGE_KEYS = /^(?:date|description|draft|layout|slug|url|weight|cabecao_\w+)$/i;

function splitFenced(text: string, bom: string): Split | undefined {
  const opening = matchAt(OPENING, text, bom.length);
  if (!opening) return undefined;
  const sourceStart = OPENING.lastIndex;
  const hasPluses = opening[0].startsWith("+");
  const closing = matchAt(hasPluses ? PLUSES : DASHES, text, sourceStart - 1);
  if (!closing) return undefined;
  let format: FrontmatterFormat = opening[1] === "json" ? "json" : "yaml";
  if (hasPluses || opening[1] === "toml") format = "toml";
  const source = text.slice(sourceStart, closing.index + 1);
  return { bom, format, source, sourceStart, bodyStart: closing.index + closing[0].length };
}

/** A note may start with JSON that is only its text, so the object must have a property that a page would. */
function splitJson(text: string, bom: string): Split | undefined {
  const end = text[bom.length] === "{" ? JSON_END.exec(text) : null;
  if (!end) return undefined;
  const bodyStart = end.index + end[0].length;
  const source = text.slice(bom.length, bodyStart);
  const value = parseJson(source);
  const keys = isMapping(value) ? Object.keys(value) : [];
  const describesPage = keys.some((key) => PAGE_KEYS.test(key) || (isOwnKey(key) && !/^(?:id|type)$/i.test(key)));
  return describesPage ? { bom, format: "json", source, sourceStart: bom.length, bodyStart } : undefined;
}

export function splitFrontmatter(saved: string): Split {
  const text = withoutLoneCr(saved);
  const bom = text.startsWith(BOM) ? BOM : "";
  return splitFenced(text, bom) ?? splitJson(text, bom) ?? { bom, sourceStart: bom.length, bodyStart: bom.length };
}

/** Whether content starts with a BOM or with fenced frontmatter. A lone horizontal rule is body, and JSON may be. */
export function startsWithFrontmatter(content: string): boolean {
  return splitFrontmatter(content).sourceStart > 0;
}
