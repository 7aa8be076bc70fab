// Finds links with their labels, in code and comments too: a label may say as much as the name that it stands for.
import { foldName } from "../../formats/notes/mod.ts";
import type { Span } from "../../store/search/word_spans.ts";

export interface LinkSpan extends Span {
  /** The link as Markdown that the parser reads by itself, whatever its label and its surroundings hold. */
  markdown: string;
  /** Where it leads, as written. */
  destination: string;
}

/** The group is a Markdown link's destination. Its label may hold brackets, an image or a line break. */
const INLINE_LINK =
  /!?\[\[(?:(?!\[\[|\]\])[^\n]){1,1000}\]\]|!?\[(?:[^[\]]|\[[^[\]]{0,200}\]){0,500}\](\((?:[^()\n]|\([^()\n]{0,200}\)){1,1000}\))/g;
/** `[label]: destination "title"`, in a quote or a list too. The destination and the title may each start a line. */
const DEFINITION =
  /\[((?:[^[\]\\]|\\.){1,999})\]:[ \t]{0,99}(?:\r?\n[ \t>]{0,99})?(?:<([^<>\n]{1,1000})>|(\S{1,1000}))[^\n]{0,1000}(?:\n[ \t>]{0,99}["'(][^\n]{0,1000})?/g;
/** `[text][label]`, `[label][]` or `[label]`. */
const REFERENCE = /!?\[((?:[^[\]]|\[[^[\]]{0,200}\]){1,999})\](?:\[([^[\]]{0,999})\])?/g;
/** A whole anchor with its text, or any other tag. */
const HTML_ELEMENT = /<a\s[^<>]{1,2000}>(?:(?!<a\s)[^]){0,2000}?<\/a\s*>|<[a-z][a-z\d]*\s[^<>]{1,2000}>/gi;
const HTML_TARGET = /\s(?:href|src|data|poster)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'<>]+))/gi;

function spanOf(match: RegExpExecArray, destination: string): LinkSpan {
  const markdown = `[](<${destination.trim()}>)`;
  return { start: match.index, end: match.index + match[0].length, markdown, destination };
}

function labelKey(label: string): string {
  return foldName(label.replace(/[\s>]+/g, " ").trim());
}

/** The destinations of each reference label in a whole note. */
export function definitionsIn(text: string): Map<string, string[]> {
  const definitions = new Map<string, string[]>();
  if (!text.includes("]:")) return definitions;
  for (const [, label, bracketed, bare] of text.matchAll(DEFINITION)) {
    definitions.getOrInsert(labelKey(label), []).push(bracketed ?? bare);
  }
  return definitions;
}

/** The links in a part of a note. `definitions` are the whole note's, since they are often at its far end. */
export function linkSpansIn(text: string, definitions: Map<string, string[]>): LinkSpan[] {
  const spans: LinkSpan[] = [];
  for (const match of text.matchAll(INLINE_LINK)) {
    const [source, destination = ""] = match;
    spans.push({ ...spanOf(match, destination), markdown: `${source}\n\n[]${destination}` });
  }
  for (const match of text.matchAll(DEFINITION)) spans.push(spanOf(match, match[2] ?? match[3]));
  for (const match of definitions.size > 0 ? text.matchAll(REFERENCE) : []) {
    const destinations = [match[1], match[2] ?? ""].flatMap((label) => definitions.get(labelKey(label)) ?? []);
    for (const destination of destinations) spans.push(spanOf(match, destination));
  }
  for (const match of text.matchAll(HTML_ELEMENT)) {
    for (const [, double, single, bare] of match[0].matchAll(HTML_TARGET)) {
      spans.push(spanOf(match, double ?? single ?? bare));
    }
  }
  return spans;
}
