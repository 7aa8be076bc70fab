// Edits YAML in place, so that its comments, quotes and layout survive. Printing the values again would lose them.
import { isMap, isNode, isPair, isScalar, isSeq, type Pair, type YAMLMap, type YAMLSeq } from "yaml";
import { isMapping } from "../../base/json.ts";
import { nextLineStart, type Span, type Splice } from "./_text.ts";
import { inlineYaml, nestedLines, pairYaml } from "./_write_yaml.ts";
import { keyName } from "./_yaml.ts";
import type { Frontmatter } from "./types.ts";

const COMMENT_OR_LINE_END = /(?<![ \t])[ \t]+#|\r?\n/;
const LINE_END = /\r?\n/;

/** The order of a mapping's keys does not count. */
export function deepEqual(a: unknown, b: unknown): boolean {
  if (Array.isArray(a) && Array.isArray(b)) {
    return a.length === b.length && a.every((item, index) => deepEqual(item, b[index]));
  }
  if (isMapping(a) && isMapping(b)) {
    const keys = Object.keys(a);
    if (keys.length !== Object.keys(b).length) return false;
    return keys.every((key) => Object.hasOwn(b, key) && deepEqual(a[key], b[key]));
  }
  return a === b || Object.is(a, b);
}

function spanOf(node: unknown): Span {
  if (!isNode(node) || !node.range) throw new TypeError("a YAML node has no place in its source");
  const [start, end] = node.range;
  return { start, end };
}

/** For each old item, its place in the new list, or undefined when it goes or is out of order. */
function keptPositions(before: unknown[], after: unknown[]): (number | undefined)[] {
  // Last first, so that `pop` gives the earliest.
  const positionsByItem = Map.groupBy([...after.keys()].reverse(), (index) => JSON.stringify(after[index]));
  let lastKept = -1;
  return before.map((item) => {
    const positions = positionsByItem.get(JSON.stringify(item)) ?? [];
    let position = positions.pop();
    while (position !== undefined && position <= lastKept) position = positions.pop();
    if (position !== undefined) lastKept = position;
    return position;
  });
}

/** Collects the smallest changes to the source of a YAML mapping that give it new values. */
export class YamlEditor {
  readonly splices: Splice[] = [];

  constructor(readonly yaml: string, readonly ending: string) {}

  editMap(map: YAMLMap, before: Frontmatter, after: Frontmatter): void {
    if (map.flow) return this.#editFlowMap(map, before, after);
    const firstLine = this.#lineStart(spanOf(map).start);
    const indent = " ".repeat(this.yaml.slice(firstLine).search(/[^ ]|$/));
    for (const pair of map.items) {
      const key = keyName(pair.key);
      if (!Object.hasOwn(before, key)) continue;
      if (!Object.hasOwn(after, key)) this.#replace(this.#lineStart(spanOf(pair.key).start), this.#linesEnd(pair), "");
      else if (!deepEqual(before[key], after[key])) this.#editValue(pair, before[key], after[key], indent);
    }
    const end = indent === "" ? this.yaml.length : this.#linesEnd(map.items.at(-1));
    for (const key of Object.keys(after)) {
      if (!Object.hasOwn(before, key)) this.#insert(end, pairYaml(key, after[key], indent, this.ending));
    }
  }

  #editFlowMap(map: YAMLMap, before: Frontmatter, after: Frontmatter): void {
    const written = new Map(map.items.map((pair) => [keyName(pair.key), pair]));
    const pairs = Object.entries(after).map(([key, value]) => {
      const pair = written.get(key);
      if (!pair?.value || !deepEqual(before[key], value)) return inlineYaml({ [key]: value }).slice(1, -1);
      return this.yaml.slice(spanOf(pair.key).start, spanOf(pair.value).end);
    });
    this.#replace(spanOf(map).start, spanOf(map).end, `{${pairs.join(", ")}}`);
  }

  /** A list or a mapping is edited item by item while it stays one. Any other value is written anew. */
  #editValue(pair: Pair, before: unknown, after: unknown, indent: string): void {
    const node = pair.value;
    const nested = nestedLines(after, indent, this.ending);
    if (isMap(node) && isMapping(before) && isMapping(after) && nested) return this.editMap(node, before, after);
    if (isSeq(node) && Array.isArray(before) && Array.isArray(after)) {
      if (node.flow) return this.#editFlowList(node, before, after);
      if (nested) return this.#editBlockList(node, before, after);
    }
    this.#replaceValue(pair, after, nested);
  }

  /** `nested` is the value as lines under its key, or empty when it goes on the key's own line. */
  #replaceValue(pair: Pair, value: unknown, nested: string): void {
    const { yaml } = this;
    const afterColon = yaml.indexOf(":", spanOf(pair.key).end) + 1;
    const { start, end } = isNode(pair.value) ? spanOf(pair.value) : { start: afterColon, end: afterColon };
    const lineEnd = nextLineStart(yaml, afterColon);
    const wasOnKeyLine = start < end && end < lineEnd;
    const like = wasOnKeyLine ? yaml[start] : "";
    const inline = nested || value === null ? "" : inlineYaml(value, { like });
    const hadTag = yaml.slice(afterColon, start).includes("!");

    if (wasOnKeyLine && inline && !hadTag) {
      this.#replace(start, end, inline);
    } else {
      // What follows the colon goes, but a comment stays. In a value that runs on to the next line, `#` is no comment.
      const isBlockScalar = yaml[start] === "|" || yaml[start] === ">";
      const mayHaveComment = wasOnKeyLine || start >= lineEnd || start === end || isBlockScalar;
      const searchFrom = wasOnKeyLine ? end : afterColon;
      const keptFrom = yaml.slice(searchFrom, lineEnd).search(mayHaveComment ? COMMENT_OR_LINE_END : LINE_END);
      this.#replace(afterColon, searchFrom + keptFrom, inline ? ` ${inline}` : "");
    }
    this.#replace(lineEnd, Math.max(lineEnd, this.#linesEnd(pair)), nested);
  }

  #editBlockList(list: YAMLSeq, before: unknown[], after: unknown[]): void {
    const { start } = spanOf(list);
    const dash = `${this.yaml.slice(this.#lineStart(start), start)}- `;
    const like = this.yaml[spanOf(list.items.at(-1)).start];
    const tokens = list.srcToken?.type === "block-seq" ? list.srcToken.items : [];
    const dashes = tokens.flatMap((item) => item.start.filter((token) => token.type === "seq-item-ind"));
    const asLines = (items: unknown[]): string =>
      items.map((item) => dash + inlineYaml(item, { like }) + this.ending).join("");
    let written = 0;
    let itemEnd = start;
    for (const [index, position] of keptPositions(before, after).entries()) {
      const itemStart = this.#lineStart(dashes[index].offset);
      itemEnd = this.#linesEnd(list.items[index]);
      if (position === undefined) {
        this.#replace(itemStart, itemEnd, "");
      } else {
        this.#insert(itemStart, asLines(after.slice(written, position)));
        written = position + 1;
      }
    }
    this.#insert(itemEnd, asLines(after.slice(written)));
  }

  #editFlowList(list: YAMLSeq, before: unknown[], after: unknown[]): void {
    const spans = list.items.map(spanOf);
    const gap = spans.length > 1 ? this.yaml.slice(spans[0].end, spans[1].start) : "";
    const separator = /^\s*,\s*$/.test(gap) ? gap : ", ";
    const last = spans.at(-1);
    const sources = after.map((item) => inlineYaml(item, { flow: true, like: last && this.yaml[last.start] }));
    const kept = keptPositions(before, after);
    const onlyAppends = kept.every((position, index) => position === index);
    if (last && onlyAppends) {
      return this.#insert(last.end, sources.slice(kept.length).map((item) => separator + item).join(""));
    }
    for (const [index, position] of kept.entries()) {
      if (position !== undefined) sources[position] = this.yaml.slice(spans[index].start, spans[index].end);
    }
    if (last && after.length > 0) this.#replace(spans[0].start, last.end, sources.join(separator));
    else this.#replace(spanOf(list).start, spanOf(list).end, `[${sources.join(separator)}]`);
  }

  #lineStart(at: number): number {
    return at === 0 ? 0 : this.yaml.lastIndexOf("\n", at - 1) + 1;
  }

  /** Past the last line of a pair or value. Comment lines below it are not part of it. */
  #linesEnd(item: unknown): number {
    if (isPair(item)) {
      const { key, value } = item;
      const isEmpty = !isNode(value) || (isScalar(value) && spanOf(value).start === spanOf(value).end);
      return this.#linesEnd(isEmpty ? key : value);
    }
    if ((isMap(item) || isSeq(item)) && !item.flow) return this.#linesEnd(item.items.at(-1));
    return nextLineStart(this.yaml, spanOf(item).end - 1);
  }

  #insert(at: number, text: string): void {
    this.#replace(at, at, text);
  }

  #replace(start: number, end: number, text: string): void {
    if (start < end || text !== "") this.splices.push({ start, end, text });
  }
}
