// Edits JSON with comments in place.
// The library's own `modify` reformats the neighbouring lines and drops their comments, so only its parser is used.
import { createScanner, getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { lineEndingOf } from "../../base/text.ts";
import { type Format, lineEndOf, lineStartOf, splice } from "./format.ts";

export function endOf(node: Node): number {
  return node.offset + node.length;
}

/** An object's members, a member's key and value, or an array's items. */
export function childrenOf(node: Node | undefined): Node[] {
  return node?.children ?? [];
}

function parseTreeOrThrow(text: string): Node | undefined {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors.length === 0) return tree;
  const [{ error, offset }] = errors;
  // "CommaExpected" becomes "comma expected".
  const words = printParseErrorCode(error).replace(/\B[A-Z](?=[a-z])/g, " $&").toLowerCase();
  const line = text.slice(0, offset).split("\n").length;
  throw new Error(`${words} on line ${line}`);
}

/** Keys of objects, and places in lists. */
export type JsonPath = (string | number)[];

/** Of a repeated key, readers take the last. */
function valueOf(object: Node | undefined, key: string | number): Node | undefined {
  if (typeof key === "number") return childrenOf(object)[key];
  const member = childrenOf(object).findLast((candidate) => childrenOf(candidate)[0]?.value === key);
  return childrenOf(member)[1];
}

function commaAfter(text: string, member: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(member));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(lineStartOf(text, offset)))?.[0] ?? "";
}

function indentUnitOf(text: string): string {
  return /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
}

function render(text: string, value: unknown, indent: string): string {
  return JSON.stringify(value, null, indentUnitOf(text)).replaceAll("\n", lineEndingOf(text) + indent);
}

/** A new last member, or with no key a list's item, with the space or line break before it, laid out like the others. */
function renderMember(text: string, object: Node, isOneLine: boolean, key: string | undefined, value: unknown): string {
  const last = childrenOf(object).at(-1);
  const label = key === undefined ? "" : `${JSON.stringify(key)}: `;
  if (last && isOneLine) return ` ${label}${JSON.stringify(value)}`;
  const newline = lineEndingOf(text);
  const outerIndent = indentAt(text, object.offset);
  const lastStartsOnLaterLine = last && lineStartOf(text, last.offset) > object.offset;
  const indent = lastStartsOnLaterLine ? indentAt(text, last.offset) : outerIndent + indentUnitOf(text);
  const member = `${newline}${indent}${label}${render(text, value, indent)}`;
  // An empty `{}` opens up, and its closing brace gets a line of its own.
  return isOneLine ? member + newline + outerIndent : member;
}

/** Adds a last member, after any comment that closes the object. */
function appendMember(text: string, object: Node, key: string | undefined, value: unknown): string {
  const closingBrace = endOf(object) - 1;
  const isOneLine = lineStartOf(text, closingBrace) <= object.offset;
  const member = renderMember(text, object, isOneLine, key, value);
  const contentEnd = text.slice(0, closingBrace).trimEnd().length;
  const at = isOneLine ? contentEnd : Math.min(closingBrace, lineEndOf(text, contentEnd));

  const last = childrenOf(object).at(-1);
  if (!last) return splice(text, at, at, member);
  const hasTrailingComma = commaAfter(text, last) !== undefined;
  if (hasTrailingComma) return splice(text, at, at, `${member},`);
  const withMember = splice(text, at, at, member);
  return splice(withMember, endOf(last), endOf(last), ",");
}

function setIn(text: string, object: Node, [key, ...rest]: JsonPath, value: unknown): string {
  const existing = valueOf(object, key);
  if (!existing) {
    const nested = rest.reduceRight((inner, name) => ({ [name]: inner }), value);
    return appendMember(text, object, String(key), nested);
  }
  if (rest.length > 0) return setIn(text, existing, rest, value);
  return splice(text, existing.offset, endOf(existing), render(text, value, indentAt(text, existing.offset)));
}

/** Where the cut that removes a member begins: it takes the space or the line break before the member too. */
function cutStart(text: string, member: Node): number {
  const lineStart = lineStartOf(text, member.offset);
  const previousEnd = text.slice(0, member.offset).trimEnd().length;
  if (previousEnd > lineStart) return previousEnd;
  // A line break stays when it ends a comment that would otherwise swallow what follows the member.
  const endsLine = text.slice(endOf(member), lineEndOf(text, endOf(member))).trim() === "";
  const followsComment = text.slice(lineStartOf(text, previousEnd), previousEnd).includes("//");
  if (followsComment && !endsLine) return member.offset;
  return lineEndOf(text, Math.max(previousEnd, lineStart - "\r\n".length));
}

function removeMember(text: string, object: Node, member: Node): string {
  const comma = commaAfter(text, member);
  const withoutComma = comma === undefined ? text : splice(text, comma, comma + 1);
  const shorter = splice(withoutComma, cutStart(withoutComma, member), endOf(member));

  // The last member has no comma of its own, so the one before it goes.
  const members = childrenOf(object);
  const previous = members[members.indexOf(member) - 1];
  const previousComma = previous && comma === undefined ? commaAfter(text, previous) : undefined;
  if (previousComma !== undefined) return splice(shorter, previousComma, previousComma + 1);

  const removedLength = text.length - shorter.length;
  const closingBrace = endOf(object) - 1 - removedLength;
  const isEmpty = shorter.slice(object.offset + 1, closingBrace).trim() === "";
  return isEmpty ? splice(shorter, object.offset + 1, closingBrace) : shorter;
}

/** Adds a last item to the list at `path`, making the list if there is none. */
export function appendItem(text: string, path: JsonPath, item: unknown): string {
  const list = path.reduce(valueOf, parseTreeOrThrow(text));
  return list ? appendMember(text, list, undefined, item) : json.set(text, path, [item]);
}

export function removeItem(text: string, path: JsonPath): string {
  const item = path.reduce(valueOf, parseTreeOrThrow(text));
  return item?.parent ? removeMember(text, item.parent, item) : text;
}

export const json = {
  parse(text: string): unknown {
    const tree = parseTreeOrThrow(text);
    return tree ? getNodeValue(tree) : {};
  },

  set(text: string, path: JsonPath, value: unknown): string {
    const tree = parseTreeOrThrow(text);
    if (tree) return setIn(text, tree, path, value);
    const newline = lineEndingOf(text);
    // The file is empty, or holds only comments.
    const separator = text === "" || text.endsWith("\n") ? "" : newline;
    return json.set(`${text}${separator}{}${newline}`, path, value);
  },

  remove(text: string, path: string[]): string {
    const member = path.reduce(valueOf, parseTreeOrThrow(text))?.parent;
    if (!member?.parent) return text;
    // The key may be there more than once.
    return json.remove(removeMember(text, member.parent, member), path);
  },
} satisfies Format;
