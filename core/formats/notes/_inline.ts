// Reads a run of text from left to right for its links, tags, code spans, comments and HTML.
import { Closers } from "./_delimiters.ts";
import { attributesOf, HTML_TAG } from "./_html.ts";
import { asTentative, isExternal, LABEL, labelKey, readParentheses, toLink } from "./_link_syntax.ts";
import { matchAt, type Span } from "./_text.ts";
import { toWikilink, WIKILINK } from "./_wikilink.ts";
import type { Link } from "./types.ts";

/** What a note's runs hold. Lines are left for the caller to fill in. */
export class Inline {
  readonly links: Link[] = [];
  readonly tags: { name: string; start: number }[] = [];
  /** The ids that HTML and `{#id}` give. */
  readonly anchors: string[] = [];
  readonly codeSpans: Span[] = [];
  /** Comments, formulas, and what HTML's code elements hold. */
  readonly hidden: Span[] = [];
  /** What every link, tag and HTML tag covers, outside links too. */
  readonly markup: Span[] = [];
  /** Each use of a definition. */
  readonly references: (Span & { label: string; embed: boolean })[] = [];

  /** `labels` are those that the note defines. */
  constructor(readonly labels: ReadonlySet<string> = new Set()) {}
}

const TAG_CHARACTER = String
  .raw`[\w/\-\u00aa\u00b5\u00ba\u00c0-\u1fff\u200c\u200d\u2070-\u2dff\u2e80-\u2fff\u3005-\u3007\u3040-\ufe0f\uff10-\uff19\uff21-\uff3a\uff41-\uff5a\uff66-\uffdc]`;
/** The groups are a wikilink's inside, a tag's name and an explicit id. */
const TOKEN = new RegExp(
  [
    String.raw`\\[\\[\]#\x60%$<!]`,
    WIKILINK,
    String.raw`[[\]<]|\x60+|%%|\$\$`,
    String.raw`#(?<![^\s*~]#)(${TAG_CHARACTER}+)`,
    String.raw`\{:?[ \t]?(?:\.[\w-]{1,50} ){0,5}#([^\s{}[\]\x60<]{1,200})(?=[^{}\n]{0,200}\})`,
  ].join("|"),
  "g",
);
const AUTOLINK = /<(?:[a-z][a-z\d+.-]{1,31}:[^\0- <>]*|[\w.!#$%&'*+/=?^`{|}~-]+@[a-z\d][a-z\d.-]*)>/iy;
/** HTML that is no tag, by what opens and closes it. A comment may be as short as `<!-->`. */
const HTML_CLOSERS: [opener: RegExp, closer: string][] = [
  [/<!(?=--)/y, "-->"],
  [/<\?/y, "?>"],
  [/<!\[CDATA\[/y, "]]>"],
  [/<![a-z]/iy, ">"],
];
const CODE_ELEMENTS = ["code", "pre", "script", "style", "textarea"];
const URL_ATTRIBUTES = ["href", "src", "poster"];

interface Bracket {
  at: number;
  embed: boolean;
}

class RunScanner {
  readonly #closers: Closers;
  readonly #brackets: Bracket[] = [];
  /** A link holds no link, so a bracket before the last link's can open only an image. */
  #lastLinkStart = -1;
  #escapeEnd = -1;
  #commentEnd = -1;
  #codeElementEnd = -1;

  /** `offset` is where `text` starts in the note. */
  constructor(readonly text: string, readonly offset: number, public html: boolean, readonly found: Inline) {
    this.#closers = new Closers(text);
  }

  /** Returns where to go on, if not straight after the token. */
  read(match: RegExpExecArray): number | undefined {
    const { 0: token, 1: wikilink, 2: tag, 3: id, index } = match;
    if (wikilink !== undefined) return this.#readWikilink(wikilink, index, index + token.length);
    if (token === "]") return this.#closeBracket(index);
    if (token === "<") return this.#readHtml(index);
    if (token[0] === "`") return this.#readCode(index, token.length);
    if (token === "$$") return this.#readFormula(index);
    if (token === "%%") this.#readComment(index);
    else if (token === "[") this.#brackets.push({ at: index, embed: this.#isEmbed(index) });
    else if (tag !== undefined) this.#readTag(tag, index);
    else if (id !== undefined) this.found.anchors.push(id);
    else this.#escapeEnd = index + token.length;
    return undefined;
  }

  #span(start: number, end: number): Span {
    return { start: this.offset + start, end: this.offset + end };
  }

  #add(link: Link | undefined): void {
    if (link) this.found.links.push(link);
  }

  #isEmbed(bracket: number): boolean {
    return this.text[bracket - 1] === "!" && this.#escapeEnd !== bracket;
  }

  #readTag(tag: string, at: number): void {
    // Digits alone, as in `#12`, are no tag.
    if (!/\D/.test(tag) || at < this.#commentEnd || at < this.#codeElementEnd) return;
    this.found.tags.push({ name: tag, start: this.offset + at });
    this.found.markup.push(this.#span(at, at + 1 + tag.length));
  }

  #readCode(start: number, length: number): number | undefined {
    const end = this.#closers.codeEnd(start, length);
    if (end === undefined) return undefined;
    const list = this.html ? this.found.hidden : this.found.codeSpans;
    list.push(this.#span(start, end));
    return end;
  }

  /** The end of a pair of `%%` or `$$` on one line. */
  #pairEnd(mark: string, start: number): number | undefined {
    const end = this.#closers.after(mark, start + mark.length);
    if (end === undefined || end > (this.#closers.after("\n", start) ?? Infinity)) return undefined;
    this.found.hidden.push(this.#span(start, end));
    return end;
  }

  #readFormula(start: number): number | undefined {
    return this.#pairEnd("$$", start);
  }

  /** Obsidian counts the links in a comment of one line, so it is read on. */
  #readComment(start: number): void {
    if (start >= this.#commentEnd) this.#commentEnd = this.#pairEnd("%%", start) ?? -1;
  }

  #readHtml(start: number): number | undefined {
    const { text } = this;
    const whole = matchAt(AUTOLINK, text, start) ?? matchAt(HTML_TAG, text, start);
    if (whole) {
      const [source, name] = whole;
      const end = start + source.length;
      this.found.markup.push(this.#span(start, end));
      if (name === undefined) return end;
      this.#readAttributes(source, start);
      return this.#enterElement(name.toLowerCase(), end);
    }
    for (const [opener, closer] of HTML_CLOSERS) {
      if (!matchAt(opener, text, start)) continue;
      const end = this.#closers.after(closer, opener.lastIndex);
      if (end !== undefined) this.found.hidden.push(this.#span(start, end));
      return end;
    }
    return undefined;
  }

  #readAttributes(tag: string, tagStart: number): void {
    for (const { name, value, start } of attributesOf(tag)) {
      if (name === "id" || name === "name") this.found.anchors.push(value);
      // MkDocs and Jekyll read Markdown inside such an element.
      if (name === "markdown") this.html = false;
      if (URL_ATTRIBUTES.includes(name)) {
        this.#add(toLink("html", value, this.offset + tagStart + start, name !== "href"));
      }
    }
  }

  #enterElement(name: string, start: number): number {
    if (!CODE_ELEMENTS.includes(name)) return start;
    const closed = this.#closers.after(`</${name}>`, start) ?? this.#closers.after(`</${name.toUpperCase()}>`, start);
    const end = closed ?? (this.html ? this.text.length : start);
    this.found.hidden.push(this.#span(start, end));
    this.#codeElementEnd = Math.max(this.#codeElementEnd, end);
    // Only these two can hold other elements, such as links.
    return name === "code" || name === "pre" ? start : end;
  }

  /** Whether a code span or a Markdown link starts inside double brackets and ends outside them. */
  #breaksOut(inside: string, end: number): boolean {
    if (inside.includes("](")) return true;
    const hasOpenCode = inside.includes("`") && inside.split("`").length % 2 === 0;
    return hasOpenCode && this.#closers.after("`", end) !== undefined;
  }

  #readWikilink(inside: string, start: number, end: number): number {
    const { text } = this;
    const embed = this.#isEmbed(start);
    const destination = readParentheses(text, end);
    const written = destination ? text.slice(destination.start, destination.end) : "";
    // `[[1]](https://…)` is a Markdown link whose label is in brackets.
    if (start < this.#codeElementEnd || isExternal(written) || this.#breaksOut(inside, end)) {
      this.#brackets.push({ at: start, embed });
      return start + 1;
    }
    this.#add(toWikilink(inside, this.offset + start, embed));
    this.found.markup.push(this.#span(start, end));
    // Foam defines a label for each wikilink, so that other readers show it as a link too.
    this.#refer(inside, start, end, embed);
    if (destination) this.#add(asTentative(toLink("markdown", written, this.offset + destination.start, embed)));
    return end;
  }

  #refer(written: string, start: number, end: number, embed: boolean): boolean {
    const { labels, references } = this.found;
    if (labels.size === 0 || this.html) return false;
    const label = labelKey(written);
    if (!labels.has(label)) return false;
    references.push({ ...this.#span(start, end), label, embed });
    return true;
  }

  #closeBracket(at: number): number | undefined {
    const bracket = this.#brackets.pop();
    if (!bracket || (!bracket.embed && bracket.at < this.#lastLinkStart)) return undefined;
    const end = this.#readDestination(bracket, at + 1) ?? this.#readReference(bracket, at + 1);
    if (end === undefined) return undefined;
    if (!bracket.embed) this.#lastLinkStart = bracket.at;
    this.found.markup.push(this.#span(bracket.at, end));
    return end;
  }

  #readDestination({ at, embed }: Bracket, labelEnd: number): number | undefined {
    const { text } = this;
    // Logseq labels a link to a page as `[label]([[Page]])`.
    if (text.startsWith("([[", labelEnd)) return labelEnd;
    const destination = readParentheses(text, labelEnd);
    if (!destination) return undefined;
    const written = text.slice(destination.start, destination.end);
    const link = toLink("markdown", written, this.offset + destination.start, embed);
    this.#add(this.html || at < this.#codeElementEnd ? asTentative(link) : link);
    return destination.after;
  }

  /** Reads `[text][label]`, `[label][]` or `[label]`. */
  #readReference({ at, embed }: Bracket, labelEnd: number): number | undefined {
    const { text } = this;
    const second = matchAt(LABEL, text, labelEnd);
    const end = labelEnd + (second?.[0].length ?? 0);
    const label = second?.[1] || text.slice(at + 1, labelEnd - 1);
    return this.#refer(label, at, end, embed) ? end : undefined;
  }
}

/** Adds to `found` what a run holds. `offset` is where it starts in the note. */
export function scanRun(text: string, offset: number, html: boolean, found: Inline): void {
  let match = matchAt(TOKEN, text, 0);
  if (!match) return;
  const scanner = new RunScanner(text, offset, html, found);
  while (match) match = matchAt(TOKEN, text, scanner.read(match) ?? TOKEN.lastIndex);
}

/** The links in a property's value. */
export function linksIn(value: string): Link[] {
  const found = new Inline();
  scanRun(value, 0, false, found);
  return found.links;
}
