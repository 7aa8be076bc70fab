// Finds the links and tags in a text.
import { matchAt, type Span } from "./_text.ts";
import type { Link } from "./types.ts";

export interface Inline {
  /** In the order of their targets. Lines are left for the caller to fill in. */
  links: Link[];
  tags: string[];
  /** What every link and tag covers, outside links too. */
  spans: Span[];
}

const TAG_CHARACTER = String
  .raw`[\w/\-\u00aa\u00b5\u00ba\u00c0-\u1fff\u200c\u200d\u2070-\u2dff\u2e80-\u2fff\u3005-\u3007\u3040-\ufe0f\uff10-\uff19\uff21-\uff3a\uff41-\uff5a\uff66-\uffdc]`;
/** A third `]` belongs to the name only when it closes a bracket of the name's own, as in `[[Rent [flat]]]`. */
const WIKILINK = String.raw`\[\[(?!\[)((?:(?!\[\[|\]\])[^\n]){1,1000}(?:\](?<=[^[]\[[^[\]\n]{0,200}\]))?)\]\]`;
/** An escape, a wikilink, a lone bracket or a tag. The groups are the wikilink's inside and the tag's name. */
const TOKEN = new RegExp(String.raw`\\[\\[\]#]|${WIKILINK}|[[\]]|#(?<![^\s*~]#)(${TAG_CHARACTER}+)`, "g");
/** The `(path "title")` of a Markdown link. The groups are the opening, and the path with or without `<>`. */
const DESTINATION =
  /(\([ \t]{0,9})(?:<([^<>\n]{0,2000})>|((?:\\[()]|[^\s()]|\([^\s()]{0,200}\)){0,2000}))(?:[ \t]{1,9}(?:"[^"\n]{0,500}"|'[^'\n]{0,500}'))?[ \t]{0,9}\)/y;
const EXTERNAL = /^(?:[a-z][a-z\d+.-]*:|\/\/|www\.)/i;
const ONE_WIKILINK = new RegExp(`^!?${WIKILINK}$`);

function percentDecode(run: string): string {
  try {
    return decodeURIComponent(run);
  } catch (error) {
    // Not UTF-8, so the `%` is part of the name.
    if (error instanceof URIError) return run;
    throw error;
  }
}

/** Undoes the backslash escapes and the percent-encoding of a Markdown link. A wikilink has neither. */
function decodeTarget(syntax: Link["syntax"], text: string): string {
  if (syntax === "wiki") return text;
  return text.replace(/\\([ -/:-@[-`{-~])/g, "$1").replace(/(?:%[\da-f]{2})+/gi, percentDecode);
}

function toLink(syntax: Link["syntax"], written: string, at: number, embed: boolean): Link | undefined {
  const hash = written.indexOf("#");
  const padded = hash === -1 ? written : written.slice(0, hash);
  const name = padded.trim();
  const anchor = hash === -1 ? "" : written.slice(hash + 1).trim();
  if (name === "" && anchor === "") return undefined;
  const start = at + padded.indexOf(name);
  const link: Link = { target: decodeTarget(syntax, name), syntax, embed, line: 0, start, end: start + name.length };
  if (anchor) link.anchor = decodeTarget(syntax, anchor);
  return link;
}

/** In a table the pipe is written `\|`. */
function withoutLabel(inside: string): string {
  const pipe = inside.indexOf("|");
  if (pipe === -1) return inside;
  return inside.slice(0, inside[pipe - 1] === "\\" ? pipe - 1 : pipe);
}

/** `start` and `end` include the brackets. */
function readWikilink(text: string, start: number, end: number): Link | undefined {
  // `[[1]](https://…)` is a Markdown link whose label is in brackets.
  if (text.startsWith("(http:", end) || text.startsWith("(https:", end)) return undefined;
  const insideStart = start + "[[".length;
  const written = withoutLabel(text.slice(insideStart, end - "]]".length));
  return written.includes("\n") ? undefined : toLink("wiki", written, insideStart, text[start - 1] === "!");
}

function readMarkdownLink(text: string, labelStart: number, destination: RegExpExecArray): Link | undefined {
  const [, opening, angled, bare] = destination;
  const at = destination.index + opening.length + (angled === undefined ? 0 : "<".length);
  const written = text.slice(at, at + (angled ?? bare).length);
  return EXTERNAL.test(written) ? undefined : toLink("markdown", written, at, text[labelStart - 1] === "!");
}

/** Adds a span in place of those inside it, such as that of an image in a link's label. */
function addSpan(spans: Span[], start: number, end: number): void {
  while (spans.length > 0 && spans[spans.length - 1].start >= start) spans.pop();
  spans.push({ start, end });
}

/** Finds links and tags in `visible`, and reads them from `text`, of which it is a masked copy. */
export function scanInline(text: string, visible: string = text, from: number = 0): Inline {
  const links: Link[] = [];
  const tags: string[] = [];
  const spans: Span[] = [];
  const openBrackets: number[] = [];
  for (let match = matchAt(TOKEN, visible, from); match; match = TOKEN.exec(visible)) {
    const { 0: token, 1: wikilink, 2: tag, index } = match;
    if (tag !== undefined) {
      // Digits alone, as in `#12`, are no tag.
      if (!/\D/.test(tag)) continue;
      tags.push(tag);
      addSpan(spans, index, TOKEN.lastIndex);
    } else if (wikilink !== undefined) {
      const link = readWikilink(text, index, TOKEN.lastIndex);
      if (link) links.push(link);
      addSpan(spans, index, TOKEN.lastIndex);
    } else if (token === "[") {
      openBrackets.push(index);
    } else if (token === "]") {
      const labelStart = openBrackets.pop();
      if (labelStart === undefined) continue;
      const destination = matchAt(DESTINATION, visible, index + 1);
      if (!destination) continue;
      const link = readMarkdownLink(text, labelStart, destination);
      if (link) links.push(link);
      TOKEN.lastIndex = DESTINATION.lastIndex;
      addSpan(spans, labelStart, TOKEN.lastIndex);
    }
  }
  return { links, tags, spans };
}

/** The target of a string that is one wikilink and nothing else. */
export function wikilinkTarget(value: string): string | undefined {
  const inside = ONE_WIKILINK.exec(value.trim())?.[1];
  if (!inside) return undefined;
  const [target] = withoutLabel(inside).split("#");
  return target.trim() || undefined;
}
