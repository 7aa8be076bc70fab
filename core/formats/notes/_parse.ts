import { LIMITS } from "../../base/limits.ts";
import { type Body, hiddenSpans, scanBody } from "./_body.ts";
import { parseDay } from "./_days.ts";
import { type Split, splitFrontmatter } from "./_frontmatter.ts";
import { linksIn } from "./_inline.ts";
import { logseqAliases } from "./_logseq.ts";
import { ORIGIN, schemaFaults, stringsOf, textOf, ULID } from "./_properties.ts";
import { readFrontmatter } from "./_read_frontmatter.ts";
import { lineCounter, mask, withoutLoneCr } from "./_text.ts";
import { type LinkText, type ParsedYaml, YamlFault } from "./_yaml.ts";
import { baseName, foldName } from "./names.ts";
import { isStandInKey, STAND_IN_PREFIX, usualKey } from "./provenance_keys.ts";
import { taskAt } from "./tasks.ts";
import {
  type Day,
  type Fact,
  type Frontmatter,
  type Link,
  type Note,
  type NoteProblem,
  type Trust,
  TRUST_LEVELS,
} from "./types.ts";

/** A note's properties, by their keys in lower case. A stand-in for a provenance key takes that key's place. */
type Properties = Map<string, unknown>;

const UTF8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
const BLOCK_ID = /\^(?<![^\s\]\0]\^)([A-Za-z0-9-]+)[ \t|]*$/gm;
/** A source that was forgotten is still a source. */
const OUTSIDE_CONTENT = /^(?:memory\/_archive\/)?raw\//i;
/** Wider than a tag: a note is better kept back by mistake than sent by mistake. */
const PRIVATE_TAG = /#(?<![\w&/#\\]#|\[\[#|\]\(#)private(?![\w-])/i;
const PRIVATE_IN_TAG_LIST = /(?:^|[,\s])#?private(?:$|[/,\s])/i;
const NEGATIVE = /^(?:false|no|n|off|0|não)$/i;

/** The file's text with its BOM, or undefined when it is not UTF-8. */
export function decodeNote(bytes: Uint8Array): string | undefined {
  try {
    return UTF8.decode(bytes);
  } catch (error) {
    // The RangeError is for a file too large to be a string.
    if (error instanceof TypeError || error instanceof RangeError) return undefined;
    throw error;
  }
}

function unreadable(why: string, line: number): NoteProblem {
  return { kind: "syntax", message: `The frontmatter cannot be read: ${why}.`, line };
}

function tryToRead(
  text: string,
  { format, source, sourceStart }: Split,
  problems: NoteProblem[],
): ParsedYaml | undefined {
  if (!format || !source) return undefined;
  try {
    return readFrontmatter(format, source);
  } catch (error) {
    if (!(error instanceof YamlFault)) throw error;
    const line = lineCounter(text)(sourceStart + Math.min(error.offset, source.length - 1));
    const problem = unreadable(error.message, line);
    if (error.pastLimit) problem.pastLimit = true;
    problems.push(problem);
    return undefined;
  }
}

/** Targets come from the value and offsets from its source: the two differ where YAML escapes or folds. */
function propertyLinks({ property, value, start, end }: LinkText, yaml: string, yamlStart: number): Link[] {
  const source = yaml.slice(start, end);
  const inValue = linksIn(value);
  const inSource = source.includes(value) ? inValue : linksIn(source.replaceAll("\n", " "));
  if (inSource.length !== inValue.length) return [];
  const shift = yamlStart + start + Math.max(0, source.indexOf(value));
  return inValue.map((link, index) => ({
    ...link,
    property,
    start: shift + inSource[index].start,
    end: shift + inSource[index].end,
  }));
}

function byLowerCaseKey(frontmatter: Frontmatter): Properties {
  const properties: Properties = new Map();
  for (const key in frontmatter) {
    const lower = key.toLowerCase();
    if (key === lower || !properties.has(lower)) properties.set(lower, frontmatter[key]);
  }
  for (const [key, value] of properties) {
    if (key.startsWith(STAND_IN_PREFIX) && isStandInKey(key)) properties.set(usualKey(key), value);
  }
  return properties;
}

function distinctNames(names: string[]): string[] {
  if (names.length < 2) return names.map((name) => name.normalize());
  const byFoldedName = new Map<string, string>();
  for (const name of names) byFoldedName.getOrInsert(foldName(name), name.normalize());
  return [...byFoldedName.values()];
}

/** In a single text, spaces separate tags too. In a list's items, only commas do. */
function propertyTags(value: unknown): string[] {
  const separator = typeof value === "string" ? /[,\s]+/ : ",";
  return stringsOf(value)
    .flatMap((text) => text.split(separator))
    .map((tag) => tag.trim().replace(/^#/, ""))
    .filter(Boolean);
}

function hasPrivateProperty(frontmatter: Frontmatter): boolean {
  return Object.keys(frontmatter).some((key) => {
    const lower = key.toLowerCase();
    if (lower === "private") return stringsOf(frontmatter[key]).some((text) => !NEGATIVE.test(text));
    if (lower !== "tags" && lower !== "tag") return false;
    return stringsOf(frontmatter[key]).some((text) => PRIVATE_IN_TAG_LIST.test(text));
  });
}

function tagNames(tags: { name: string }[]): string[] {
  return tags.map(({ name }) => name);
}

/** The tasks, and the tags that are on none of their lines. `tagged` are those of the properties. */
function tasksIn(
  text: string,
  { blocks, inline }: Body,
  tagged: string[],
  lineOf: (offset: number) => number,
): Pick<Note, "tasks" | "tagsOfAllTasks"> {
  if (blocks.taskBoxes.length === 0) return { tasks: [], tagsOfAllTasks: [] };
  const tagsByLine = Map.groupBy(inline.tags, ({ start }) => lineOf(start));
  const tasks = blocks.taskBoxes.map((box) => {
    const line = lineOf(box);
    return taskAt(text, box, line, tagNames(tagsByLine.get(line) ?? []));
  });
  for (const { line } of tasks) tagsByLine.delete(line);
  return { tasks, tagsOfAllTasks: distinctNames(tagged.concat(tagNames([...tagsByLine.values()].flat()))) };
}

/** It counts in comments, and in indented lines, which only some readers take for code. */
function hasPrivateTag(text: string, { blocks, inline }: Body): boolean {
  return /#private/i.test(text) && PRIVATE_TAG.test(mask(text, [...blocks.fences, ...inline.codeSpans]));
}

function blockIdsIn(text: string, bodyStart: number, body: Body): string[] {
  if (!text.includes("^")) return [];
  const visible = mask(text, [{ start: 0, end: bodyStart }, ...hiddenSpans(body)]);
  return Array.from(visible.matchAll(BLOCK_ID), (match) => match[1]);
}

/** What every reply repeats about a note must stay short. */
function shortened(text: string | undefined): string | undefined {
  return text?.slice(0, LIMITS.titleCharacters).toWellFormed();
}

/** `Agent:Claude` and `agent: Claude` both become `agent:Claude`. */
function lowerPrefix(text: string | undefined): string | undefined {
  return text?.replace(/^[^:]*:?\s*/, (prefix) => prefix.trimEnd().toLowerCase()).normalize();
}

function originOf(path: string, properties: Properties, managed: boolean): string {
  const stated = lowerPrefix(shortened(textOf(properties.get("origin"))));
  // In a note of the user's own, `origin` may be where a coffee was grown.
  if (stated && (managed || ORIGIN.test(stated))) return stated;
  return OUTSIDE_CONTENT.test(path) ? "ingest:unknown" : "human";
}

function editorOf(properties: Properties, managed: boolean): string | undefined {
  const stated = lowerPrefix(shortened(textOf(properties.get("edited_by"))));
  // In a note of the user's own, it may name a book's editor.
  return stated && (managed || ORIGIN.test(stated)) ? stated : undefined;
}

function trustOf(properties: Properties, origin: string): Trust {
  const stated = textOf(properties.get("trust"))?.toLowerCase();
  const level = TRUST_LEVELS.find((known) => known === stated);
  if (level) return level;
  if (origin === "human") return "high";
  return origin.startsWith("ingest") ? "low" : "medium";
}

function validUntilOf(properties: Properties): Day | undefined {
  const validUntil = parseDay(properties.get("valid_until"));
  const expiresAt = parseDay(properties.get("expires_at"));
  if (validUntil && expiresAt) return validUntil < expiresAt ? validUntil : expiresAt;
  return validUntil ?? expiresAt;
}

function factOf(properties: Properties): Fact | undefined {
  const part = (key: string): string | undefined => textOf(properties.get(key))?.normalize();
  const subject = part("subject");
  const predicate = part("predicate")?.toLowerCase();
  const object = part("object");
  return subject && predicate && object ? { subject, predicate, object } : undefined;
}

/** Never throws: what cannot be read is in `problems`. */
export function parseNote(path: string, text: string): Note {
  const split = splitFrontmatter(text);
  const { source: head = "", sourceStart, bodyStart } = split;
  const problems: NoteProblem[] = [];
  const parsed = tryToRead(text, split, problems);
  const frontmatter = parsed?.values ?? {};
  const properties = byLowerCaseKey(frontmatter);
  const property = (key: string): string | undefined => shortened(textOf(properties.get(key)));
  const lineOf = lineCounter(text);

  const id = property("id");
  const managed = id !== undefined && ULID.test(id);
  if (managed) {
    for (const { key, message } of schemaFaults(frontmatter)) {
      const keyOffset = parsed?.keyOffsets.get(key) ?? 0;
      problems.push({ kind: "schema", message, line: lineOf(sourceStart + keyOffset) });
    }
  }

  const source = withoutLoneCr(text);
  const body = scanBody(source, bodyStart, lineOf);
  const { blocks, inline } = body;
  const frontmatterLinks = parsed?.linkTexts.flatMap((found) => propertyLinks(found, head, sourceStart)) ?? [];
  const links = frontmatterLinks.concat(body.links);
  for (const link of links) link.line = lineOf(link.start);

  const tagged = propertyTags(properties.get("tags"));
  const { tasks, tagsOfAllTasks } = tasksIn(text, body, tagged, lineOf);
  const origin = originOf(path, properties, managed);
  return {
    path,
    text,
    frontmatter,
    frontmatterFormat: split.format,
    problems,
    bodyStart,
    body: text.slice(bodyStart),
    managed,
    id: managed ? id.toUpperCase() : undefined,
    type: property("type")?.toLowerCase(),
    title: (property("title") ?? baseName(path)).normalize(),
    scope: lowerPrefix(property("scope")),
    aliases: distinctNames(stringsOf(properties.get("aliases")).concat(logseqAliases(source.slice(bodyStart)))),
    tags: distinctNames(tagged.concat(tagNames(inline.tags))),
    headings: blocks.headings,
    blockIds: blockIdsIn(source, bodyStart, body),
    anchors: inline.anchors,
    links,
    tasks,
    tagsOfAllTasks,
    openTasks: tasks.filter(({ status }) => status === "open").length,
    origin,
    trust: trustOf(properties, origin),
    editedBy: editorOf(properties, managed),
    approvedBy: property("approved_by")?.toLowerCase(),
    influencedBy: stringsOf(properties.get("influenced_by")),
    private: hasPrivateTag(source, body) || hasPrivateProperty(frontmatter),
    pinned: /^(true|yes)$/i.test(property("pinned") ?? ""),
    created: parseDay(properties.get("created")),
    updated: parseDay(properties.get("updated")),
    confirmed: parseDay(properties.get("confirmed")),
    validFrom: parseDay(properties.get("valid_from")),
    validUntil: validUntilOf(properties),
    fact: factOf(properties),
  };
}
