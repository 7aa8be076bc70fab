// Rewrites links so that they lead to another file, each in the style in which it was written.
import { Problem } from "../../base/problem.ts";
import { splitFrontmatter } from "./_frontmatter.ts";
import { linkKey, relativePath } from "./_link_keys.ts";
import { isExternal } from "./_link_syntax.ts";
import { logseqNameOf } from "./_logseq.ts";
import { readFrontmatter } from "./_read_frontmatter.ts";
import type { LinkResolver } from "./_resolve.ts";
import { siteBaseOf, siteTargetFor } from "./_site_links.ts";
import { applySplices, type Splice } from "./_text.ts";
import { doubleQuoted } from "./_write_yaml.ts";
import type { LinkText } from "./_yaml.ts";
import { baseName, folderOf, foldName, isMarkdown } from "./names.ts";
import type { Link, Note } from "./types.ts";

const UNSAFE_IN_WIKILINK = /[#|\n]|\[\[|\]\]|%%/;
const UNSAFE_IN_ANGLE_BRACKETS = /[%#?<>|`\\]|&(?=#?\w+;)/g;
const UNSAFE_IN_PARENTHESES = /[\s%#?<>|`\\()[\]"]|&(?=#?\w+;)/g;
/** The value may have either quote or none, and in a `srcset` a comma ends it. */
const UNSAFE_IN_HTML = /[\s%#?<>|`\\"'&=,]/g;
const UNSAFE_IN_PLAIN_YAML = /^[-?!&*>%@`'"]|[:,[\]{}]/;

/** Also encodes the brackets that `encodeURIComponent` leaves alone. */
function percentEncoded(character: string): string {
  const encoded = encodeURIComponent(character);
  return encoded === character ? `%${character.charCodeAt(0).toString(16).toUpperCase()}` : encoded;
}

/** The new target, escaped to fit where `link` stands in `text`. */
function escapeTarget(target: string, link: Link, text: string): string {
  if (link.syntax === "wiki") {
    if (!UNSAFE_IN_WIKILINK.test(target)) return target;
    throw new Problem("invalid_path", `A wikilink cannot lead to ${target}.`, "Choose a name without # | %% [[ or ]].");
  }
  let unsafe = text[link.start - 1] === "<" ? UNSAFE_IN_ANGLE_BRACKETS : UNSAFE_IN_PARENTHESES;
  if (link.syntax === "html") unsafe = UNSAFE_IN_HTML;
  const encoded = target.replace(unsafe, percentEncoded);
  const encodesAccents = /%[c-f][\da-f]/i.test(text.slice(link.start, link.end));
  return encodesAccents ? encoded.replace(/[^\0-\x7f]+/g, encodeURIComponent) : encoded;
}

/** Fits new targets into one YAML value: escaped within its quotes, or with quotes added when it now needs them. */
function editYamlValue(yamlValue: LinkText, source: string, splices: Splice[]): string {
  const escaped = (escape: (text: string) => string): string =>
    applySplices(source, splices.map((splice) => ({ ...splice, text: escape(splice.text) })));
  if (source[0] === '"') return escaped((text) => doubleQuoted(text).slice(1, -1));
  if (source[0] === "'") return escaped((text) => text.replaceAll("'", "''"));
  const edited = applySplices(source, splices);
  const needsQuotes = source === yamlValue.value && splices.some(({ text }) => UNSAFE_IN_PLAIN_YAML.test(text));
  return needsQuotes ? doubleQuoted(edited) : edited;
}

/** A literal string has no escapes, so one on a single line takes double quotes to hold an apostrophe. */
function editTomlLiteral(source: string, splices: Splice[]): string {
  const edited = applySplices(source, splices);
  const value = edited.slice(1, -1);
  return value.includes("'") && !source.startsWith("'''") ? doubleQuoted(value) : edited;
}

/** Turns splices of links in the frontmatter, which are in order, into splices of the whole values that hold them. */
function yamlValueSplices(text: string, linkSplices: Splice[]): Splice[] {
  if (linkSplices.length === 0) return [];
  const { format = "yaml", source = "", sourceStart } = splitFrontmatter(text);
  const splices: Splice[] = [];
  let next = 0;
  for (const yamlValue of readFrontmatter(format, source).linkTexts) {
    const start = sourceStart + yamlValue.start;
    const end = sourceStart + yamlValue.end;
    const inside: Splice[] = [];
    while (next < linkSplices.length && linkSplices[next].end <= end) {
      const splice = linkSplices[next];
      inside.push({ start: splice.start - start, end: splice.end - start, text: splice.text });
      next++;
    }
    if (inside.length === 0) continue;
    const written = text.slice(start, end);
    const isLiteral = format === "toml" && written[0] === "'";
    splices.push({
      start,
      end,
      text: isLiteral ? editTomlLiteral(written, inside) : editYamlValue(yamlValue, written, inside),
    });
  }
  return splices;
}

/** The note's text with the targets of some links changed, and no other byte. Undefined leaves a link as it is. */
export function retargetLinks(
  note: Pick<Note, "text" | "links">,
  newTarget: (link: Link) => string | undefined,
): string {
  const { text } = note;
  const inBody: Splice[] = [];
  const inYaml: Splice[] = [];
  for (const link of note.links) {
    const target = newTarget(link);
    if (target === undefined || target === link.target) continue;
    const splice = { start: link.start, end: link.end, text: escapeTarget(target, link, text) };
    if (link.property === undefined) inBody.push(splice);
    else inYaml.push(splice);
  }
  return applySplices(text, [...inBody, ...yamlValueSplices(text, inYaml)]);
}

/** The files as they will be. */
type Files = Pick<LinkResolver, "resolve" | "candidates">;

/** Where a link was, and the file that it led to. */
export interface LinkEnds {
  from: string;
  to: string;
}

/** Ways to write a link in the style of a site or of Logseq, if that is how it was written. */
function otherToolsTargets(
  { target, syntax }: Pick<Link, "target" | "syntax">,
  was: LinkEnds,
  now: LinkEnds,
): string[] {
  if (syntax === "wiki") {
    const byPageName = foldName(logseqNameOf(was.to) ?? "") === foldName(target);
    return byPageName ? [logseqNameOf(now.to) ?? baseName(now.to)] : [];
  }
  const base = siteBaseOf(target, was.from, was.to);
  const namesFile = base?.kind === "folder" && linkKey(target) === linkKey(was.to) && !target.endsWith("/");
  return base && !namesFile ? [siteTargetFor(target, base, now.from, now.to)] : [];
}

/**
 * How to write `link`, in the note at `fromPath`, so that it leads to `toPath`. A bare wikilink stays bare where it can,
 * a path stays a path, and Markdown links are relative, which works outside Obsidian too.
 */
export function linkTargetFor(
  link: Pick<Link, "target" | "syntax">,
  fromPath: string,
  toPath: string,
  files: Files,
  was?: LinkEnds,
): string {
  const { target, syntax } = link;
  if (target === "" && fromPath === toPath) return "";
  const path = isMarkdown(toPath) && !isMarkdown(target) ? toPath.slice(0, -".md".length) : toPath;
  const relative = relativePath(folderOf(fromPath), path);
  const dotted = relative.startsWith("../") ? relative : `./${relative}`;
  const name = path.slice(folderOf(path).length);
  // The link's own style goes first. The first choice that leads to the file wins.
  const choices = [path, `/${path}`, toPath];
  if (target.startsWith("/")) choices.unshift(`/${path}`);
  else if (target.startsWith("./") || (syntax === "wiki" && target.startsWith("../"))) choices.unshift(dotted);
  else if (syntax !== "wiki") choices.unshift(isExternal(relative) ? dotted : relative);
  else if (!target.includes("/") && (files.candidates(toPath).length < 2 || name === target)) choices.unshift(name);
  if (was) choices.unshift(...otherToolsTargets(link, was, { from: fromPath, to: toPath }));
  return choices.find((choice) => files.resolve({ target: choice, syntax }, fromPath) === toPath) ?? path;
}
