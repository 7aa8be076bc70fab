// Edits TOML in place, so that comments and layout stay as they are.
import { type AST, getStaticTOMLValue, ParseError, parseTOML } from "toml-eslint-parser";
import { isMapping } from "../../base/json.ts";
import { lineEndingOf } from "../../base/text.ts";
import { type Format, lineEndOf, lineStartOf, splice } from "./format.ts";

/** A table under a header, or a key and its value, with the whole path that it defines. */
interface Definition {
  path: string[];
  node: AST.TOMLTable | AST.TOMLKeyValue;
}

function parseTreeOrThrow(text: string): AST.TOMLProgram {
  try {
    return parseTOML(text, { tomlVersion: "1.1" });
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    throw new Error(`${error.message.toLowerCase()} on line ${error.lineNumber}`);
  }
}

function childrenOf(node: Definition["node"]): AST.TOMLKeyValue[] {
  if (node.type === "TOMLTable") return node.body;
  return node.value.type === "TOMLInlineTable" ? node.value.body : [];
}

function definitionsIn(nodes: Definition["node"][], above: string[] = []): Definition[] {
  return nodes.flatMap((node) => {
    const path = [...above, ...getStaticTOMLValue(node.key)];
    return [{ path, node }, ...definitionsIn(childrenOf(node), path)];
  });
}

function definitionsUnder(text: string, path: string[]): Definition[] {
  const [topLevel] = parseTreeOrThrow(text).body;
  return definitionsIn(topLevel.body).filter((definition) => path.every((key, at) => definition.path[at] === key));
}

/** Our keys are all bare, and a JSON string is a TOML string. */
function render(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(render).join(", ")}]`;
  return isMapping(value) ? `{ ${pairsOf(value).join(", ")} }` : JSON.stringify(value);
}

function pairsOf(table: object): string[] {
  return Object.entries(table).map(([key, value]) => `${key} = ${render(value)}`);
}

function appendTable(text: string, path: string[], table: object): string {
  const newline = lineEndingOf(text);
  const block = [`[${path.join(".")}]`, ...pairsOf(table)].join(newline);
  if (text === "") return block + newline;
  return text.endsWith("\n") ? text + newline + block + newline : text + newline + newline + block;
}

/** Takes out whole lines, and for a table the blank line above them. */
function removeLines(text: string, node: Definition["node"]): string {
  const start = lineStartOf(text, node.range[0]);
  const end = lineEndOf(text, node.range[1]);
  let above = text.slice(0, start);
  if (node.type === "TOMLTable") above = above.replace(/\n\r?\n$/, "\n");
  if (end === text.length) return above.replace(/\r?\n$/, "");
  const nextLine = text.indexOf("\n", end) + 1;
  return above + text.slice(nextLine);
}

export const toml: Format = {
  parse: (text: string): unknown => getStaticTOMLValue(parseTreeOrThrow(text)),

  set(text: string, path: string[], value: unknown): string {
    const [existing] = definitionsUnder(text, path);
    if (existing?.node.type === "TOMLKeyValue") return splice(text, ...existing.node.value.range, render(value));
    const parentPath = path.slice(0, -1);
    const parent = definitionsUnder(text, parentPath).find((found) => found.path.length === parentPath.length)?.node;
    if (isMapping(value)) return appendTable(text, path, value);
    if (!parent) throw new Error(`no table holds ${path.join(".")}`);
    const pair = `${path.at(-1)} = ${render(value)}`;
    if (parent.type === "TOMLKeyValue") {
      const afterBrace = parent.value.range[0] + 1;
      return splice(text, afterBrace, afterBrace, ` ${pair},`);
    }
    const end = lineEndOf(text, parent.range[1]);
    return splice(text, end, end, lineEndingOf(text) + pair);
  },

  remove(text: string, path: string[]): string {
    const [first] = definitionsUnder(text, path);
    return first ? toml.remove(removeLines(text, first.node), path) : text;
  },
};
