// Parses any frontmatter with the `yaml` package, within limits that a hostile note cannot get around.
import { type Document, isMap, isNode, isScalar, isSeq, parseDocument, visit } from "yaml";
import { LIMITS } from "../../base/limits.ts";
import type { Span } from "./_text.ts";
import type { Frontmatter } from "./types.ts";

/** A string value that may hold links, with the span of its source, quotes included. */
export interface LinkText extends Span {
  property: string;
  value: string;
}

export interface ParsedYaml {
  values: Frontmatter;
  keyOffsets: Map<string, number>;
  linkTexts: LinkText[];
}

export class YamlFault extends Error {
  constructor(message: string, readonly offset: number = 0, readonly pastLimit: boolean = false) {
    super(message);
  }
}

const MAX_ALIASES = 100;
const MAX_EXPANDED_SIZE = 4 * LIMITS.frontmatterBytes;
const MAX_MESSAGE_LENGTH = 120;
/** The most bytes of UTF-8 that one unit of a string can take. */
const MAX_BYTES_PER_UNIT = 3;
const UNQUOTED_WIKILINK = /^\[\[[^[\]"'][^[\]\n]*\]\]$/;

function limitFault(message: string): YamlFault {
  return new YamlFault(message, 0, true);
}

export function checkSize(yaml: string): void {
  const limit = LIMITS.frontmatterBytes;
  // Nearly all frontmatter is too short to need encoding.
  if (yaml.length * MAX_BYTES_PER_UNIT <= limit) return;
  if (yaml.length > limit || new TextEncoder().encode(yaml).length > limit) {
    throw limitFault(`it is larger than ${limit / 1024} KB`);
  }
}

export function tooDeep(): YamlFault {
  return limitFault(`it nests more than ${LIMITS.frontmatterDepth} levels deep`);
}

function tooManyAliases(): YamlFault {
  return limitFault("its YAML aliases expand too far");
}

/** Aliases can make a small text deep, circular or huge, so the values are measured as well as the text. */
export function checkShape(values: unknown): void {
  let budget = MAX_EXPANDED_SIZE;
  function walk(value: unknown, depth: number): void {
    budget -= typeof value === "string" ? value.length + 1 : 1;
    if (budget < 0) throw limitFault("its values are too large once YAML aliases are expanded");
    if (typeof value !== "object" || value === null) return;
    if (depth > LIMITS.frontmatterDepth) throw tooDeep();
    for (const child of Object.values(value)) walk(child, depth + 1);
  }
  walk(values, 1);
}

export function keyName(key: unknown): string {
  return String(isScalar(key) ? key.value ?? "" : key);
}

/** Counts aliases and depth, and finds repeated keys: the package's own check for those is quadratic. */
function checkNodes(document: Document): void {
  let aliases = 0;
  visit(document, {
    Alias() {
      aliases++;
      if (aliases > MAX_ALIASES) throw tooManyAliases();
    },
    Collection(_, node, path) {
      // The path holds a mapping and a pair for each level.
      if (path.length > 2 * LIMITS.frontmatterDepth) throw tooDeep();
      if (!isMap(node)) return;
      const seen = new Set<string>();
      for (const { key } of node.items) {
        if (!isScalar(key)) continue;
        if (seen.has(keyName(key))) throw new YamlFault("a key appears twice", key.range?.[0]);
        seen.add(keyName(key));
      }
    },
  });
}

function checkSyntax(document: Document, yaml: string): void {
  if (document.errors.some((error) => error.code === "RESOURCE_EXHAUSTION")) throw tooDeep();
  const [error] = document.errors;
  const noBreakSpace = /(?::|^ *-?)\u00a0/m.exec(yaml);
  if (noBreakSpace && (error || !isMap(document.contents))) {
    throw new YamlFault("a no-break space stands where YAML needs a plain one", noBreakSpace.index);
  }
  // What follows a colon is a quotation from the note, which could be a secret.
  if (error) throw new YamlFault(error.message.replace(/: .*/s, "").slice(0, MAX_MESSAGE_LENGTH), error.pos[0]);
  if (document.contents && !isMap(document.contents)) throw new YamlFault("it is not a set of `key: value` lines");
}

/** The package throws only on a stack overflow or a bad alias. Its own message may quote the note, so it is not kept. */
function toFault(error: unknown): YamlFault {
  if (error instanceof YamlFault) return error;
  if (error instanceof RangeError) return tooDeep();
  if (/excessive/i.test(String(error))) return tooManyAliases();
  return new YamlFault("a value starts with * but names no anchor");
}

/** Throws a YamlFault unless the text is a mapping, or empty, and within the limits. */
export function loadYaml(yaml: string): { document: Document; values: Frontmatter } {
  checkSize(yaml);
  // The package makes an Error of every fault, and a broken block can have tens of thousands.
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  try {
    const document = parseDocument(yaml, {
      schema: "core",
      resolveKnownTags: false,
      uniqueKeys: false,
      prettyErrors: false,
      keepSourceTokens: true,
      logLevel: "error",
    });
    checkSyntax(document, yaml);
    checkNodes(document);
    const values = document.toJS({ maxAliasCount: MAX_ALIASES }) ?? {};
    checkShape(values);
    return { document, values };
  } catch (error) {
    throw toFault(error);
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
}

export function parseFullYaml(yaml: string): ParsedYaml {
  const { document, values } = loadYaml(yaml);
  const keyOffsets = new Map<string, number>();
  const linkTexts: LinkText[] = [];
  function collect(node: unknown, property: string): void {
    if (!isNode(node) || !node.range) return;
    const [start, end] = node.range;
    if (isScalar(node)) {
      const { value } = node;
      if (typeof value === "string" && value.includes("[")) linkTexts.push({ property, value, start, end });
    } else if (isMap(node)) {
      for (const pair of node.items) collect(pair.value, property);
    } else if (isSeq(node)) {
      const source = yaml.slice(start, end);
      // To YAML an unquoted wikilink is a list in a list. Whoever typed it meant a link.
      if (UNQUOTED_WIKILINK.test(source)) {
        linkTexts.push({ property, value: source, start, end });
      } else {
        for (const item of node.items) collect(item, property);
      }
    }
  }
  const pairs = isMap(document.contents) ? document.contents.items : [];
  for (const { key, value } of pairs) {
    const keyStart = isNode(key) ? key.range?.[0] : undefined;
    keyOffsets.set(keyName(key), keyStart ?? 0);
    collect(value, keyName(key));
  }
  return { values, keyOffsets, linkTexts };
}
