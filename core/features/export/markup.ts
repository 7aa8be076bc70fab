// Markdown as a tree of harmless elements. The page builds it node by node, so nothing in a note is ever read as HTML.
import MarkdownIt, { type StateInline, type Token } from "markdown-it";
import { type Link, wikilinkTarget } from "../../formats/notes/mod.ts";

export interface Element {
  tag: string;
  children: Markup[];
  /** For a link: an address on the web, or the index of another note in the export. */
  href?: string;
  note?: number;
  /** For a numbered list that does not start at 1. */
  start?: number;
}
export type Markup = string | Element;

/** The index of the note that a link leads to, if that is in the export. */
export type FindNote = (link: Pick<Link, "target" | "syntax">) => number | undefined;

const WIKILINK = /!?\[\[([^[\]\n]{1,1000})\]\]/y;
const CODE_OR_COMMENT = /(```[^]*?```|~~~[^]*?~~~|`[^`\n]*`)|%%[^]*?(?:%%|$)|<!--[^]*?(?:-->|$)/g;
const WEB_ADDRESS = /^(https?|mailto):/i;
const TASK_BOXES: Record<string, string> = { "[ ] ": "☐ ", "[x] ": "☑ ", "[X] ": "☑ " };

function readWikilink(state: StateInline, silent: boolean): boolean {
  WIKILINK.lastIndex = state.pos;
  const match = WIKILINK.exec(state.src);
  if (!match || WIKILINK.lastIndex > state.posMax) return false;
  if (!silent) state.push("wikilink", "", 0).content = match[1];
  state.pos = WIKILINK.lastIndex;
  return true;
}

// Without `html`, a note's tags stay text.
const parser = new MarkdownIt({ html: false, linkify: true });
parser.inline.ruler.before("link", "wikilink", readWikilink);

function linkTo(address: string, findNote: FindNote): Element {
  if (WEB_ADDRESS.test(address)) return { tag: "a", children: [], href: address };
  const target = parser.utils.lib.mdurl.decode(address.split("#")[0]);
  return linkToNote(findNote({ target, syntax: "markdown" }));
}

function linkToNote(note: number | undefined): Element {
  return note === undefined ? { tag: "span", children: [] } : { tag: "a", children: [], note };
}

function opened(token: Token, findNote: FindNote): Element {
  if (token.type === "link_open") return linkTo(String(token.attrGet("href")), findNote);
  // A tight list's paragraphs are not shown as such.
  if (token.hidden) return { tag: "span", children: [] };
  const start = token.attrGet("start");
  return { tag: token.tag, children: [], start: start === null ? undefined : Number(start) };
}

function leaf(token: Token, findNote: FindNote): Markup[] {
  const { type, content } = token;
  switch (type) {
    case "inline":
      return toTree(token.children ?? [], findNote);
    case "softbreak":
    case "hardbreak":
    case "hr":
    case "code_inline":
      return [{ tag: token.tag, children: content ? [content] : [] }];
    case "fence":
    case "code_block":
      return [{ tag: "pre", children: [content] }];
    case "image":
      // It is named, and never loaded.
      return [{ ...linkTo(String(token.attrGet("src")), findNote), children: [`[image${content && `: ${content}`}]`] }];
    case "wikilink": {
      const note = findNote({ target: wikilinkTarget(`[[${content}]]`) ?? content, syntax: "wiki" });
      return [{ ...linkToNote(note), children: [content.slice(content.indexOf("|") + 1)] }];
    }
    default:
      return [content];
  }
}

/** Draws the box of a list item that is a task. */
function markTask({ children: [paragraph] }: Element): void {
  if (typeof paragraph !== "object") return;
  const [text] = paragraph.children;
  if (typeof text === "string") paragraph.children[0] = text.replace(/^\[.\] /, (box) => TASK_BOXES[box] ?? box);
}

function toTree(tokens: Token[], findNote: FindNote): Markup[] {
  const open: Element[] = [{ tag: "", children: [] }];
  for (const token of tokens) {
    const parent = open[open.length - 1];
    if (token.nesting === 1) {
      const element = opened(token, findNote);
      parent.children.push(element);
      open.push(element);
    } else if (token.nesting === -1) {
      if (parent.tag === "li") markTask(parent);
      open.pop();
    } else {
      for (const part of leaf(token, findNote)) parent.children.push(part);
    }
  }
  return open[0].children;
}

/** Comments are left out, as a reader in Obsidian would not see them either. */
export function toMarkup(markdown: string, findNote: FindNote): Markup[] {
  const visible = markdown.replace(CODE_OR_COMMENT, (_match, code = "") => code);
  return toTree(parser.parse(visible, {}), findNote);
}
