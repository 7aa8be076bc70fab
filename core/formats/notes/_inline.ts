import type { Span } from "./_text.ts";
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
const TOKEN = new RegExp(String.raw`\\[\\[\]#]|${WIKILINK}|[[\]]|#(?<![^\s*~]#)(${TAG_CHARACTER}+)`, "g");
const DESTINATION =
  /(\([ \t]{0,9})(?:<([^<>\n]{0,2000})>|((?:\\[()]|[^\s()]|\([^\s()]{0,200}\)){0,2000}))(?:[ \t]{1,9}(?:"[^"\n]{0,500}"|'[^'\n]{0,500}'))?[ \t]{0,9}\)/y;
const OUTSIDE = /^(?:[a-z][a-z\d+.-]*:|\/\/|www\.)/i;
const ONE_WIKILINK = new RegExp(`^!?${WIKILINK}$`);

function percentDecode(text: string): string {
  return text.replace(/\\([ -/:-@[-`{-~])/g, "$1").replace(/(?:%[\da-f]{2})+/gi, (run) => {
    try {
      return decodeURIComponent(run);
    } catch {
      return run;
    }
  });
}

function toLink(syntax: Link["syntax"], written: string, at: number, embed: boolean): Link | undefined {
  const hash = written.indexOf("#");
  const padded = hash === -1 ? written : written.slice(0, hash);
  const name = padded.trim();
  const anchor = hash === -1 ? "" : written.slice(hash + 1).trim();
  if (name === "" && anchor === "") return undefined;
  const start = at + padded.indexOf(name);
  const decode = syntax === "markdown" ? percentDecode : String;
  const link: Link = { target: decode(name), syntax, embed, line: 0, start, end: start + name.length };
  if (anchor) link.anchor = decode(anchor);
  return link;
}

/** In a table the pipe is written `\|`. */
function withoutLabel(inside: string): string {
  const pipe = inside.indexOf("|");
  return pipe === -1 ? inside : inside.slice(0, inside[pipe - 1] === "\\" ? pipe - 1 : pipe);
}

/** Finds links and tags in `visible`, and reads them from `text`, of which it is a masked copy. */
export function scanInline(text: string, visible: string = text, from: number = 0): Inline {
  const found: Inline = { links: [], tags: [], spans: [] };
  const brackets: number[] = [];
  TOKEN.lastIndex = from;
  for (let match; (match = TOKEN.exec(visible));) {
    const { 0: token, 1: inside, 2: tag, index } = match;
    let start = index;
    let link;
    if (tag !== undefined) {
      if (!/[^\d]/.test(tag)) continue;
      found.tags.push(tag);
    } else if (inside !== undefined) {
      const written = withoutLabel(text.slice(index + 2, index + 2 + inside.length));
      // `[[1]](https://…)` is a Markdown link whose label is in brackets.
      const isLabel = text[TOKEN.lastIndex] === "(" && /^\(https?:/.test(text.substr(TOKEN.lastIndex, 7));
      if (!isLabel && !written.includes("\n")) link = toLink("wiki", written, index + 2, text[index - 1] === "!");
    } else {
      if (token === "[") brackets.push(index);
      if (token !== "]" || brackets.length === 0) continue;
      start = brackets.pop()!;
      DESTINATION.lastIndex = index + 1;
      const destination = DESTINATION.exec(visible);
      if (!destination) continue;
      const [, opening, angled, bare] = destination;
      const at = index + 1 + opening.length + (angled === undefined ? 0 : 1);
      const written = text.slice(at, at + (angled ?? bare).length);
      if (!OUTSIDE.test(written)) link = toLink("markdown", written, at, text[start - 1] === "!");
      TOKEN.lastIndex = DESTINATION.lastIndex;
    }
    if (link) found.links.push(link);
    while (found.spans.length > 0 && found.spans.at(-1)!.start >= start) found.spans.pop();
    found.spans.push({ start, end: TOKEN.lastIndex });
  }
  return found;
}

/** The target of a string that is one wikilink and nothing else. */
export function wikilinkTarget(value: string): string | undefined {
  const inside = ONE_WIKILINK.exec(value.trim())?.[1];
  return (inside && withoutLabel(inside).split("#")[0].trim()) || undefined;
}
