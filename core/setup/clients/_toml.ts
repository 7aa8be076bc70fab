import { type AST, getStaticTOMLValue, ParseError, parseTOML } from "toml-eslint-parser";
import { lineEndingOf } from "../../base/text.ts";
import { type Format, isTable, lineEndOf, lineStartOf, splice } from "./format.ts";

/** A table under a header, or a key and its value, with the whole path that it defines. */
interface Definition {
  path: string[];
  node: AST.TOMLTable | AST.TOMLKeyValue;
}

function treeOf(text: string): AST.TOMLProgram {
  try {
    return parseTOML(text, { tomlVersion: "1.1" });
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    throw new Error(`${error.message.toLowerCase()} on line ${error.lineNumber}`);
  }
}

function definitionsIn(nodes: Definition["node"][], above: string[] = []): Definition[] {
  return nodes.flatMap((node) => {
    const path = [...above, ...getStaticTOMLValue(node.key)];
    const inner = node.type === "TOMLTable" ? node.body : node.value.type === "TOMLInlineTable" ? node.value.body : [];
    return [{ path, node }, ...definitionsIn(inner, path)];
  });
}

function definitionsUnder(text: string, path: string[]): Definition[] {
  return definitionsIn(treeOf(text).body[0].body).filter((one) => path.every((key, at) => one.path[at] === key));
}

/** Our keys are all bare, and a JSON string is a TOML string. */
function render(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(render).join(", ")}]`;
  return isTable(value) ? `{ ${pairsOf(value).join(", ")} }` : JSON.stringify(value);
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
function drop(text: string, { type, range: [from, to] }: Definition["node"]): string {
  const [start, end] = [lineStartOf(text, from), lineEndOf(text, to)];
  const blank = type === "TOMLTable" ? /\n(\r?\n)$/.exec(text.slice(Math.max(0, start - 3), start))?.[1] ?? "" : "";
  const above = text.slice(0, start - blank.length);
  return end === text.length ? above.replace(/\r?\n$/, "") : above + text.slice(text.indexOf("\n", end) + 1);
}

export const toml: Format = {
  parse: (text: string): unknown => getStaticTOMLValue(treeOf(text)),

  set(text: string, path: string[], value: unknown): string {
    const [held] = definitionsUnder(text, path);
    if (held?.node.type === "TOMLKeyValue") return splice(text, ...held.node.value.range, render(value));
    const parent = definitionsUnder(text, path.slice(0, -1)).find((one) => one.path.length === path.length - 1)?.node;
    if (isTable(value) || !parent) return appendTable(text, path, value as object);
    const pair = `${path.at(-1)} = ${render(value)}`;
    if (parent.type === "TOMLKeyValue") {
      return splice(text, parent.value.range[0] + 1, parent.value.range[0] + 1, ` ${pair},`);
    }
    const end = lineEndOf(text, parent.range[1]);
    return splice(text, end, end, lineEndingOf(text) + pair);
  },

  remove(text: string, path: string[]): string {
    const [first] = definitionsUnder(text, path);
    return first ? toml.remove(drop(text, first.node), path) : text;
  },
};
