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

const MOST_ALIASES = 100;

export function checkSize(yaml: string): void {
  const limit = LIMITS.frontmatterBytes;
  if (yaml.length > limit || (yaml.length * 3 > limit && new TextEncoder().encode(yaml).length > limit)) {
    throw new YamlFault(`it is larger than ${limit / 1024} KB`, 0, true);
  }
}

function tooDeep(): YamlFault {
  return new YamlFault(`it nests more than ${LIMITS.frontmatterDepth} levels deep`, 0, true);
}

function tooManyAliases(): YamlFault {
  return new YamlFault("its YAML aliases expand too far", 0, true);
}

/** Aliases can make a small text deep, circular or huge, so the values are measured as well as the text. */
export function checkShape(values: unknown): void {
  let budget = 4 * LIMITS.frontmatterBytes;
  function walk(value: unknown, depth: number): void {
    budget -= typeof value === "string" ? value.length + 1 : 1;
    if (budget < 0) throw new YamlFault("its values are too large once YAML aliases are expanded", 0, true);
    if (typeof value !== "object" || value === null) return;
    if (depth > LIMITS.frontmatterDepth) throw tooDeep();
    for (const child of Object.values(value)) walk(child, depth + 1);
  }
  walk(values, 1);
}

export function keyName(key: unknown): string {
  return String(isScalar(key) ? key.value ?? "" : key);
}

/** The package's own check for repeated keys is quadratic. */
function checkNodes(document: Document): void {
  let aliases = 0;
  visit(document, {
    Alias() {
      if (++aliases > MOST_ALIASES) throw tooManyAliases();
    },
    Collection(_, node, path) {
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
    const exhausted = document.errors.some((error) => error.code === "RESOURCE_EXHAUSTION");
    if (exhausted) throw tooDeep();
    const [error] = document.errors;
    const oddSpace = /(?::|^ *-?)\u00a0/m.exec(yaml);
    if (oddSpace && (error || !isMap(document.contents))) {
      throw new YamlFault("a no-break space stands where YAML needs a plain one", oddSpace.index);
    }
    // What follows a colon is a quotation from the note, which could be a secret.
    if (error) throw new YamlFault(error.message.replace(/: .*/s, "").slice(0, 120), error.pos[0]);
    if (document.contents && !isMap(document.contents)) throw new YamlFault("it is not a set of `key: value` lines");
    checkNodes(document);
    const values = document.toJS({ maxAliasCount: MOST_ALIASES }) ?? {};
    checkShape(values);
    return { document, values };
  } catch (error) {
    if (error instanceof YamlFault) throw error;
    if (error instanceof RangeError) throw tooDeep();
    throw /excessive/i.test(String(error))
      ? tooManyAliases()
      : new YamlFault("a value starts with * but names no anchor");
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
      if (/^\[\[[^[\]"'][^[\]\n]*\]\]$/.test(source)) linkTexts.push({ property, value: source, start, end });
      else for (const item of node.items) collect(item, property);
    }
  }
  for (const { key, value } of isMap(document.contents) ? document.contents.items : []) {
    keyOffsets.set(keyName(key), isNode(key) ? key.range?.[0] ?? 0 : 0);
    collect(value, keyName(key));
  }
  return { values, keyOffsets, linkTexts };
}
