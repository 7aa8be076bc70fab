// The library's own `modify` reformats the neighbouring lines and drops their comments, so only its parser is used.
import { createScanner, getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { lineEndingOf } from "../../base/text.ts";
import { type Format, lineEndOf, lineStartOf, splice } from "./format.ts";

const endOf = (node: Node): number => node.offset + node.length;

function treeOf(text: string): Node | undefined {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors.length === 0) return tree;
  const words = printParseErrorCode(errors[0].error).replace(/\B[A-Z](?=[a-z])/g, " $&").toLowerCase();
  throw new Error(`${words} on line ${text.slice(0, errors[0].offset).split("\n").length}`);
}

/** Of a repeated key, readers take the last. */
function valueOf(object: Node, key: string): Node | undefined {
  return object.children!.findLast((member) => member.children![0].value === key)?.children?.[1];
}

function commaAfter(text: string, member: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(member));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(lineStartOf(text, offset)))![0];
}

function stepOf(text: string): string {
  return /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
}

function render(text: string, value: unknown, indent: string): string {
  return JSON.stringify(value, null, stepOf(text)).replaceAll("\n", lineEndingOf(text) + indent);
}

/** Adds a last member, after any comment that closes the object. */
function append(text: string, object: Node, key: string, value: unknown): string {
  const [newline, last, close] = [lineEndingOf(text), object.children!.at(-1), endOf(object) - 1];
  const outer = indentAt(text, object.offset);
  const indent = last && lineStartOf(text, last.offset) > object.offset
    ? indentAt(text, last.offset)
    : outer + stepOf(text);
  const isOneLine = lineStartOf(text, close) <= object.offset;
  const member = last && isOneLine
    ? ` ${JSON.stringify(key)}: ${JSON.stringify(value)}`
    : `${newline}${indent}${JSON.stringify(key)}: ${render(text, value, indent)}${isOneLine ? newline + outer : ""}`;
  const content = text.slice(0, close).trimEnd().length;
  const at = isOneLine ? content : Math.min(close, lineEndOf(text, content));
  if (last && commaAfter(text, last) !== undefined) return splice(text, at, at, `${member},`);
  const longer = splice(text, at, at, member);
  return last ? splice(longer, endOf(last), endOf(last), ",") : longer;
}

function setIn(text: string, object: Node, [key, ...rest]: string[], value: unknown): string {
  const held = valueOf(object, key);
  if (!held) return append(text, object, key, rest.reduceRight((inner, name) => ({ [name]: inner }), value));
  if (rest.length > 0) return setIn(text, held, rest, value);
  return splice(text, held.offset, endOf(held), render(text, value, indentAt(text, held.offset)));
}

function drop(text: string, member: Node): string {
  const object = member.parent!;
  const earlier = object.children![object.children!.indexOf(member) - 1];
  const comma = commaAfter(text, member);
  const rest = comma === undefined ? text : splice(text, comma, comma + 1);
  const [line, content] = [lineStartOf(text, member.offset), text.slice(0, member.offset).trimEnd().length];
  // The line break before it goes too, unless it ends a comment that would then swallow the rest of its line.
  const endsLine = rest.slice(endOf(member), lineEndOf(rest, endOf(member))).trim() === "";
  const joins = endsLine || !text.slice(lineStartOf(text, content), content).includes("//");
  const start = content > line ? content : joins ? lineEndOf(text, Math.max(content, line - 2)) : member.offset;
  const shorter = splice(rest, start, endOf(member));
  if (earlier && comma === undefined) {
    const at = commaAfter(text, earlier)!;
    return splice(shorter, at, at + 1);
  }
  const close = endOf(object) - 1 - (text.length - shorter.length);
  return shorter.slice(object.offset + 1, close).trim() === "" ? splice(shorter, object.offset + 1, close) : shorter;
}

export const json: Format = {
  parse(text: string): unknown {
    const tree = treeOf(text);
    return tree ? getNodeValue(tree) : {};
  },

  set(text: string, path: string[], value: unknown): string {
    const tree = treeOf(text);
    if (tree) return setIn(text, tree, path, value);
    const newline = lineEndingOf(text);
    return json.set(`${text}${/(^|\n)$/.test(text) ? "" : newline}{}${newline}`, path, value);
  },

  remove(text: string, path: string[]): string {
    const value = path.reduce((node, key) => node && valueOf(node, key), treeOf(text));
    return value ? json.remove(drop(text, value.parent!), path) : text;
  },
};
