// Reads and edits TOML frontmatter. Zola refuses keys that it does not know, so provenance is kept in comments.
import { type AST, ParseError, parseTOML } from "toml-eslint-parser";
import { isMapping, parseJson } from "../../base/json.ts";
import { Problem } from "../../base/problem.ts";
import { applySplices, nextLineStart, type Span, type Splice } from "./_text.ts";
import { checkShape, checkSize, type ParsedYaml, tooDeep, YamlFault } from "./_yaml.ts";
import { deepEqual } from "./_yaml_editor.ts";
import { isStandInKey } from "./provenance_keys.ts";
import type { Frontmatter } from "./types.ts";

const PROVENANCE_COMMENT = /^(\s*(\w+) *= *)(.*)/;
const JSON_STRING = /"(?:[^"\\]|\\.)*"/g;
const DATE = /^\d{4}-\d\d-\d\d(?:T\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)?)?$/;
const MAX_MESSAGE_LENGTH = 120;

/** A top-level property that can be edited: the span of its value, and of its whole lines. */
interface Entry {
  value: Span;
  lines: Span;
}

function parseTree(toml: string): AST.TOMLProgram {
  checkSize(toml);
  try {
    return parseTOML(toml, { tomlVersion: "1.1" });
  } catch (error) {
    if (error instanceof ParseError) throw new YamlFault(error.message.slice(0, MAX_MESSAGE_LENGTH), error.index);
    if (error instanceof RangeError) throw tooDeep();
    throw error;
  }
}

function pathOf({ keys }: AST.TOMLKey): string[] {
  return keys.map((key) => key.type === "TOMLBare" ? key.name : key.value);
}

/** Not by assignment, which for a key such as `__proto__` would change every object. */
function put(table: Frontmatter, key: string, value: unknown): void {
  Object.defineProperty(table, key, { value, enumerable: true, writable: true, configurable: true });
}

/** In a list of tables, a path goes on in the last one. */
function tableAt(top: Frontmatter, path: string[]): Frontmatter {
  let table = top;
  for (const key of path) {
    if (!Object.hasOwn(table, key)) put(table, key, {});
    const child = [table[key]].flat().at(-1);
    if (!isMapping(child)) throw new YamlFault("a key appears twice");
    table = child;
  }
  return table;
}

class TomlReader implements ParsedYaml {
  readonly values: Frontmatter = {};
  readonly keyOffsets = new Map<string, number>();
  readonly linkTexts: ParsedYaml["linkTexts"] = [];
  readonly entries = new Map<string, Entry>();
  /** Where a new property goes: after the last one that comes before any table. */
  pairsEnd = 0;

  constructor(readonly toml: string) {
    const { body: [topLevel], comments } = parseTree(toml);
    for (const node of topLevel.body) {
      const path = pathOf(node.key);
      this.keyOffsets.getOrInsert(path[0], node.range[0]);
      if (node.type === "TOMLTable") {
        this.#readTable(node, path);
        continue;
      }
      this.#readPair(this.values, node, path[0]);
      const lines = this.#linesOf(node.range[0], node.range[1]);
      const [start, end] = node.value.range;
      if (path.length === 1) this.entries.set(path[0], { value: { start, end }, lines });
      this.pairsEnd = lines.end;
    }
    for (const comment of comments) this.#readComment(comment);
    this.linkTexts.sort((a, b) => a.start - b.start);
    checkShape(this.values);
  }

  #linesOf(start: number, end: number): Span {
    return { start: this.toml.lastIndexOf("\n", start) + 1, end: nextLineStart(this.toml, end) };
  }

  #readTable(node: AST.TOMLTable, path: string[]): void {
    if (node.kind === "array") {
      const parent = tableAt(this.values, path.slice(0, -1));
      const key = path.at(-1)!;
      const list = Object.hasOwn(parent, key) ? parent[key] : undefined;
      if (Array.isArray(list)) list.push({});
      else put(parent, key, [{}]);
    }
    const table = tableAt(this.values, path);
    for (const pair of node.body) this.#readPair(table, pair, path[0]);
  }

  #readPair(table: Frontmatter, { key, value }: AST.TOMLKeyValue, property: string): void {
    const path = pathOf(key);
    put(tableAt(table, path.slice(0, -1)), path.at(-1)!, this.#valueOf(value, property));
  }

  #valueOf(node: AST.TOMLContentNode, property: string): unknown {
    if (node.type === "TOMLArray") return node.elements.map((element) => this.#valueOf(element, property));
    if (node.type === "TOMLInlineTable") {
      const table: Frontmatter = {};
      for (const pair of node.body) this.#readPair(table, pair, property);
      return table;
    }
    const { value, range: [start, end] } = node;
    if (typeof value === "string" && value.includes("[")) this.linkTexts.push({ property, value, start, end });
    // Dates stay the text that was typed, as in YAML.
    return typeof value === "object" ? this.toml.slice(start, end) : value;
  }

  #readComment({ value: text, range }: AST.Comment): void {
    const [, lead, property, written] = PROVENANCE_COMMENT.exec(text.trimEnd()) ?? [];
    const lines = this.#linesOf(range[0], range[1]);
    const hasOwnLine = this.toml.slice(lines.start, range[0]).trim() === "";
    const value = property && hasOwnLine && isStandInKey(property) ? parseJson(written) : undefined;
    if (value === undefined) return;
    if (Object.hasOwn(this.values, property)) throw new YamlFault("a key appears twice", range[0]);
    const start = range[0] + "#".length + lead.length;
    this.values[property] = value;
    this.entries.set(property, { value: { start, end: start + written.length }, lines });
    for (const { 0: quoted, index } of written.matchAll(JSON_STRING)) {
      const at = start + index;
      this.linkTexts.push({ property, value: JSON.parse(quoted), start: at, end: at + quoted.length });
    }
  }
}

export function parseToml(toml: string): TomlReader {
  try {
    return new TomlReader(toml);
  } catch (error) {
    throw error instanceof RangeError ? tooDeep() : error;
  }
}

function pairToml(key: string, value: unknown): string {
  return `${/^[\w-]+$/.test(key) ? key : JSON.stringify(key)} = ${valueToml(value)}`;
}

/** A JSON string, number or boolean is one in TOML too. */
function valueToml(value: unknown): string {
  if (value === null) throw new Problem("invalid_argument", "TOML has no empty value.", "Remove the property instead.");
  if (Array.isArray(value)) return `[${value.map(valueToml).join(", ")}]`;
  if (!isMapping(value)) return JSON.stringify(value);
  return `{ ${Object.entries(value).map(([key, child]) => pairToml(key, child)).join(", ")} }`;
}

/** Changes the properties that differ, and no other byte. */
export function editToml(toml: string, ending: string, before: Frontmatter, after: Frontmatter): string {
  const { entries, pairsEnd } = parseToml(toml);
  const splices: Splice[] = [];
  const comments: string[] = [];
  for (const key of Object.keys({ ...before, ...after })) {
    const value = Object.hasOwn(after, key) ? after[key] : undefined;
    const exists = Object.hasOwn(before, key);
    if (exists && deepEqual(before[key], value)) continue;
    const entry = entries.get(key);
    if (entry && value === undefined) {
      splices.push({ ...entry.lines, text: "" });
    } else if (entry) {
      const staysDate = DATE.test(toml.slice(entry.value.start, entry.value.end)) && DATE.test(String(value));
      splices.push({ ...entry.value, text: staysDate && typeof value === "string" ? value : valueToml(value) });
    } else if (exists) {
      const message = `\`${key}\` is a table in TOML frontmatter, which cannot be set or removed as a whole.`;
      throw new Problem("invalid_argument", message, "Change its lines with patch_page.");
    } else if (isStandInKey(key)) {
      comments.push(`# ${pairToml(key, value)}${ending}`);
    } else {
      splices.push({ start: pairsEnd, end: pairsEnd, text: pairToml(key, value) + ending });
    }
  }
  return applySplices(toml, splices) + comments.join("");
}
