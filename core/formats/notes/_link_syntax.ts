// The parts of a Markdown link: its destination, title and label, and the definitions that labels refer to.
import { decodeHTMLAttribute, decodeHTMLStrict } from "entities/decode";
import { matchAt, type Span } from "./_text.ts";
import type { Link } from "./types.ts";

/** A destination as written, without `<>`, and where the syntax around it ends. */
export interface Destination extends Span {
  after: number;
}

export interface Definition extends Destination {
  label: string;
}

const MAX_LABEL_LENGTH = 999;
const MAX_NESTED_PARENTHESES = 32;
const SPACE = /[ \t]*(?:\r?\n[ \t]*)?/y;
const REST_OF_LINE = /[ \t]*(?:\r?\n|$)/y;
const ANGLED = /<(?:\\.|[^<>\\\r\n]){0,4000}>/y;
const TITLE = /"(?:\\.|[^"\\]){0,4000}"|'(?:\\.|[^'\\]){0,4000}'|\((?:\\.|[^()\\]){0,4000}\)/sy;
const BARE_STOP = /\\[\\()]|[()\0- \x7f]|$/g;
/** The group is what the brackets hold. */
export const LABEL = new RegExp(String.raw`\[((?:\\.|[^[\]\\]){0,${MAX_LABEL_LENGTH}})\]`, "sy");
const ESCAPE_OR_ENTITY = /\\[!-/:-@[-`{-~]|&#?\w{1,32};/g;
const EXTERNAL = /^(?:[a-z][a-z\d+.-]*:|\/\/|www\.)/i;
/** A file's name may hold a question mark too, as in `why?.md`. */
const QUERY = /\?(?:[\w.%[\]-]+[=&].*|[\w-]+)$/;

function afterSpace(text: string, at: number): number {
  return at + matchAt(SPACE, text, at)![0].length;
}

function readDestination(text: string, start: number): Destination | undefined {
  if (text[start] === "<") {
    if (!matchAt(ANGLED, text, start)) return undefined;
    return { start: start + 1, end: ANGLED.lastIndex - 1, after: ANGLED.lastIndex };
  }
  let depth = 0;
  BARE_STOP.lastIndex = start;
  while (depth <= MAX_NESTED_PARENTHESES) {
    const { 0: stop, index } = BARE_STOP.exec(text)!;
    if (stop === "(") depth++;
    else if (stop === ")" && depth > 0) depth--;
    else if (stop[0] !== "\\") return depth === 0 ? { start, end: index, after: index } : undefined;
  }
  return undefined;
}

/** Where the title ends that follows a destination, or `at` when there is none. */
function afterTitle(text: string, at: number): number {
  const start = afterSpace(text, at);
  return start > at && matchAt(TITLE, text, start) ? TITLE.lastIndex : at;
}

/** Reads the `(destination "title")` of an inline link. */
export function readParentheses(text: string, at: number): Destination | undefined {
  if (text[at] !== "(") return undefined;
  const destination = readDestination(text, afterSpace(text, at + 1));
  if (!destination) return undefined;
  const closing = afterSpace(text, afterTitle(text, destination.after));
  return text[closing] === ")" ? { ...destination, after: closing + 1 } : undefined;
}

/** The form in which labels compare. Going through both cases makes `ẞ` and `SS` equal. */
export function labelKey(label: string): string {
  if (label.length > MAX_LABEL_LENGTH) return "";
  return label.trim().replace(/\s+/g, " ").toLowerCase().toUpperCase().normalize();
}

/** Reads `[label]: destination "title"`, to the end of its line. */
export function readDefinition(text: string, at: number): Definition | undefined {
  const label = matchAt(LABEL, text, afterSpace(text, at))?.[1];
  if (!label?.trim() || text[LABEL.lastIndex] !== ":") return undefined;
  const start = afterSpace(text, LABEL.lastIndex + 1);
  const destination = readDestination(text, start);
  if (!destination || destination.after === start) return undefined;
  // What looks like a title on the next line may be the start of a paragraph.
  const ends = matchAt(REST_OF_LINE, text, afterTitle(text, destination.after)) ??
    matchAt(REST_OF_LINE, text, destination.after);
  return ends ? { ...destination, label: labelKey(label), after: REST_OF_LINE.lastIndex } : undefined;
}

export function percentDecoded(text: string): string {
  return text.replace(/(?:%[\da-f]{2})+/gi, (run) => {
    try {
      return decodeURIComponent(run);
    } catch (error) {
      // Not UTF-8, so the `%` is part of the name.
      if (error instanceof URIError) return run;
      throw error;
    }
  });
}

/** Undoes escapes, entities and percent-encoding. A wikilink has none of them. */
function decoded(syntax: Link["syntax"], text: string): string {
  if (syntax === "wiki") return text;
  if (syntax === "html") return percentDecoded(decodeHTMLAttribute(text));
  return percentDecoded(text.replace(ESCAPE_OR_ENTITY, (found) => {
    return found[0] === "\\" ? found[1] : decodeHTMLStrict(found);
  }));
}

export function isExternal(destination: string): boolean {
  return EXTERNAL.test(destination);
}

/** The link that a destination makes, if it stays among the notes. `at` is where `written` starts in the note. */
export function toLink(syntax: Link["syntax"], written: string, at: number, embed: boolean): Link | undefined {
  if (syntax !== "wiki" && isExternal(written.trimStart())) return undefined;
  // The hash sign of an entity, as in `&#38;`, starts no anchor.
  const hash = syntax === "wiki" ? written.indexOf("#") : written.search(/\\?#(?!(?<=&#)\w+;)/);
  const padded = hash === -1 ? written : written.slice(0, hash);
  const name = (syntax === "wiki" ? padded : padded.replace(QUERY, "")).trim();
  const anchor = hash === -1 ? "" : written.slice(written.indexOf("#", hash) + 1).trim();
  if (name === "" && anchor === "") return undefined;
  const start = at + padded.indexOf(name);
  const link: Link = { target: decoded(syntax, name), syntax, embed, line: 0, start, end: start + name.length };
  if (anchor) link.anchor = decoded(syntax, anchor);
  return link;
}

/** For what no reader shows as a link. It is kept, and marked, only when it plainly names a file. */
export function asTentative(link: Link | undefined): Link | undefined {
  return link && /\/|\.\w{2,6}$/.test(link.target) ? { ...link, tentative: true } : undefined;
}
