import { LIMITS } from "../../base/limits.ts";
import { mask, scanBlocks } from "./_blocks.ts";
import { parseDay } from "./_days.ts";
import { parseFlatYaml } from "./_flat_yaml.ts";
import { LONE_CR_FAULT, LONE_CR_FRONTMATTER, splitFrontmatter } from "./_frontmatter.ts";
import { scanInline } from "./_inline.ts";
import { ORIGIN, schemaFaults, stringsOf, textOf, ULID } from "./_properties.ts";
import { lineCounter } from "./_text.ts";
import { checkSize, type LinkText, type ParsedYaml, parseFullYaml, YamlFault } from "./_yaml.ts";
import { baseName, foldName } from "./names.ts";
import {
  type Fact,
  type Frontmatter,
  type Link,
  type Note,
  type NoteProblem,
  type Trust,
  TRUST_LEVELS,
} from "./types.ts";

const UTF8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
const BLOCK_ID = /\^(?<![^\s\]\0]\^)([A-Za-z0-9-]+)[ \t|]*$/gm;
/** A source that was forgotten is still a source. */
const OUTSIDE_CONTENT = /^(?:memory\/_archive\/)?raw\//i;
/** Wider than a tag: a note is better kept back by mistake than sent by mistake. */
const PRIVATE_MARK = /#(?<![\w&/#\\]#|\[\[#|\]\(#)private(?![\w-])/i;

/** The file's text with its BOM, or undefined when it is not UTF-8. */
export function decodeNote(bytes: Uint8Array): string | undefined {
  try {
    return UTF8.decode(bytes);
  } catch {
    return undefined;
  }
}

function unreadable(why: string, line: number): NoteProblem {
  return { kind: "syntax", message: `The frontmatter cannot be read: ${why}.`, line };
}

function readYaml(yaml: string, problems: NoteProblem[]): ParsedYaml | undefined {
  try {
    checkSize(yaml);
    return parseFlatYaml(yaml) ?? parseFullYaml(yaml);
  } catch (error) {
    if (!(error instanceof YamlFault)) throw error;
    const line = 1 + lineCounter(yaml)(Math.min(error.offset, yaml.length - 1));
    problems.push({ ...unreadable(error.message, line), ...error.pastLimit && { pastLimit: true } });
  }
}

/** Targets come from the value and offsets from its source: the two differ where YAML escapes or folds. */
function propertyLinks({ property, value, start, end }: LinkText, yaml: string, yamlStart: number): Link[] {
  const source = yaml.slice(start, end);
  const meant = scanInline(value).links;
  const written = source.includes(value) ? meant : scanInline(source.replaceAll("\n", " ")).links;
  const shift = yamlStart + start + Math.max(0, source.indexOf(value));
  if (written.length !== meant.length) return [];
  return meant.map((link, n) => ({ ...link, property, start: shift + written[n].start, end: shift + written[n].end }));
}

function byLowerCaseKey(frontmatter: Frontmatter): Map<string, unknown> {
  const properties = new Map<string, unknown>();
  for (const key in frontmatter) {
    const lower = key.toLowerCase();
    if (key === lower || !properties.has(lower)) properties.set(lower, frontmatter[key]);
  }
  return properties;
}

function distinctNames(names: string[]): string[] {
  if (names.length < 2) return names.map((name) => name.normalize());
  const seen = new Set<string>();
  return names.filter((name) => seen.size < seen.add(foldName(name)).size).map((name) => name.normalize());
}

function propertyTags(value: unknown): string[] {
  return stringsOf(value).flatMap((text) => text.split(typeof value === "string" ? /[,\s]+/ : ","))
    .map((tag) => tag.trim().replace(/^#/, "")).filter(Boolean);
}

function saysPrivate(frontmatter: Frontmatter): boolean {
  return Object.keys(frontmatter).some((key) => {
    const lower = key.toLowerCase();
    if (lower === "private") {
      return stringsOf(frontmatter[key]).some((text) => !/^(?:false|no|n|off|0|não)$/i.test(text));
    }
    return (lower === "tags" || lower === "tag") &&
      stringsOf(frontmatter[key]).some((text) => /(?:^|[,\s])#?private(?:$|[/,\s])/i.test(text));
  });
}

/** What every reply repeats about a note must stay short. */
function shortened(text: string | undefined): string | undefined {
  return text?.slice(0, LIMITS.titleCharacters).toWellFormed();
}

/** `Agent:Claude` and `agent: Claude` both become `agent:Claude`. */
function lowerPrefix(text: string | undefined): string | undefined {
  return text?.replace(/^[^:]*:?\s*/, (prefix) => prefix.trimEnd().toLowerCase()).normalize();
}

function provenance(path: string, properties: Map<string, unknown>, managed: boolean): [string, Trust] {
  const stated = lowerPrefix(shortened(textOf(properties.get("origin"))));
  // In a note of the user's own, `origin` may be where a coffee was grown.
  const origin = stated && (managed || ORIGIN.test(stated))
    ? stated
    : OUTSIDE_CONTENT.test(path)
    ? "ingest:unknown"
    : "human";
  const given = textOf(properties.get("trust"))?.toLowerCase();
  const trust = TRUST_LEVELS.find((level) => level === given);
  if (trust) return [origin, trust];
  return [origin, origin === "human" ? "high" : origin.startsWith("ingest") ? "low" : "medium"];
}

function factOf(properties: Map<string, unknown>): Fact | undefined {
  const [subject, predicate, object] = ["subject", "predicate", "object"]
    .map((key) => textOf(properties.get(key))?.normalize());
  return subject && predicate && object ? { subject, predicate: predicate.toLowerCase(), object } : undefined;
}

/** Never throws: what cannot be read is in `problems`. */
export function parseNote(path: string, text: string): Note {
  const { yaml = "", yamlStart, bodyStart } = splitFrontmatter(text);
  const problems = LONE_CR_FRONTMATTER.test(text) ? [unreadable(LONE_CR_FAULT, 1)] : [];
  const parsed = yaml ? readYaml(yaml, problems) : undefined;
  const frontmatter = parsed?.values ?? {};
  const properties = byLowerCaseKey(frontmatter);
  const property = (key: string): string | undefined => shortened(textOf(properties.get(key)));
  const lineOf = lineCounter(text);

  const id = property("id");
  const managed = id !== undefined && ULID.test(id);
  for (const { key, message } of managed ? schemaFaults(frontmatter) : []) {
    problems.push({ kind: "schema", message, line: lineOf(yamlStart + (parsed?.keyOffsets.get(key) ?? 0)) });
  }

  const { visible, comments, headings, openTasks } = scanBlocks(text, bodyStart, lineOf);
  const inline = scanInline(text, visible, bodyStart);
  const links = (parsed?.linkTexts ?? []).flatMap((found) => propertyLinks(found, yaml, yamlStart)).concat(
    inline.links,
  );
  for (const link of links) link.line = lineOf(link.start);

  const [origin, trust] = provenance(path, properties, managed);
  const ends = [parseDay(properties.get("valid_until")), parseDay(properties.get("expires_at"))];
  return {
    path,
    text,
    frontmatter,
    problems,
    bodyStart,
    body: text.slice(bodyStart),
    managed,
    id: managed ? id.toUpperCase() : undefined,
    type: property("type")?.toLowerCase(),
    title: (property("title") ?? baseName(path)).normalize(),
    scope: lowerPrefix(property("scope")),
    aliases: distinctNames(stringsOf(properties.get("aliases"))),
    tags: distinctNames(propertyTags(properties.get("tags")).concat(inline.tags)),
    headings,
    blockIds: visible.includes("^") ? Array.from(visible.matchAll(BLOCK_ID), (match) => match[1]) : [],
    links,
    openTasks,
    origin,
    trust,
    editedBy: lowerPrefix(property("edited_by")),
    approvedBy: property("approved_by")?.toLowerCase(),
    influencedBy: stringsOf(properties.get("influenced_by")),
    private: saysPrivate(frontmatter) || PRIVATE_MARK.test(visible) || PRIVATE_MARK.test(yaml) ||
      comments.some(({ start, end }) => PRIVATE_MARK.test(text.slice(start, end))),
    created: parseDay(properties.get("created")),
    updated: parseDay(properties.get("updated")),
    confirmed: parseDay(properties.get("confirmed")),
    validFrom: parseDay(properties.get("valid_from")),
    validUntil: ends.sort()[0],
    fact: factOf(properties),
  };
}

/** The note's text with all but its prose blanked out by NUL: frontmatter, code, comments, links and tags. Offsets hold. */
export function proseOf({ text, bodyStart }: Pick<Note, "text" | "bodyStart">): string {
  const { visible } = scanBlocks(text, bodyStart, () => 0);
  return mask(visible, scanInline(text, visible, bodyStart).spans);
}
