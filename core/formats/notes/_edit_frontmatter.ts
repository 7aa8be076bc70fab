import { isMap, isNode, isScalar, isSeq, type Node, type Pair, type YAMLMap, type YAMLSeq } from "yaml";
import { Problem } from "../../base/problem.ts";
import { lineEndingOf } from "../../base/text.ts";
import { parseFlatYaml } from "./_flat_yaml.ts";
import { LONE_CR_FAULT, LONE_CR_FRONTMATTER, splitFrontmatter } from "./_frontmatter.ts";
import { isOwnKey } from "./_properties.ts";
import { applySplices, lineCounter, nextLineStart, type Span, type Splice } from "./_text.ts";
import { inlineYaml, isMapping, nestedLines, pairYaml } from "./_write_yaml.ts";
import { checkShape, checkSize, keyName, loadYaml, YamlFault } from "./_yaml.ts";
import { foldName } from "./names.ts";
import type { Frontmatter } from "./types.ts";

function same(a: unknown, b: unknown): boolean {
  if (typeof a !== "object" || typeof b !== "object" || a === null || b === null) return a === b || Object.is(a, b);
  const entries = Object.entries(a);
  return Array.isArray(a) === Array.isArray(b) && entries.length === Object.keys(b).length &&
    entries.every(([key, value]) => Object.hasOwn(b, key) && same(value, (b as Frontmatter)[key]));
}

function spanOf(node: unknown): Span {
  const [start, end] = (node as Node).range!;
  return { start, end };
}

/** Collects the smallest changes to the source of a YAML mapping that give it new values. */
class YamlEditor {
  readonly splices: Splice[] = [];

  constructor(readonly yaml: string, readonly ending: string) {}

  editMap(map: YAMLMap, before: Frontmatter, after: Frontmatter): void {
    if (map.flow) return this.#editFlowMap(map, before, after);
    const firstLine = this.#lineStart(spanOf(map).start);
    const indent = /^ */.exec(this.yaml.slice(firstLine))![0];
    for (const pair of map.items) {
      const key = keyName(pair.key);
      if (!Object.hasOwn(before, key)) continue;
      if (!Object.hasOwn(after, key)) this.#put(this.#lineStart(spanOf(pair.key).start), this.#linesEnd(pair), "");
      else if (!same(before[key], after[key])) this.#editValue(pair, before[key], after[key], indent);
    }
    const end = indent === "" ? this.yaml.length : this.#linesEnd(map.items.at(-1));
    for (const key of Object.keys(after)) {
      if (!Object.hasOwn(before, key)) this.#put(end, end, pairYaml(key, after[key], indent, this.ending));
    }
  }

  #editFlowMap(map: YAMLMap, before: Frontmatter, after: Frontmatter): void {
    const written = new Map(map.items.map((pair) => [keyName(pair.key), pair]));
    const pairs = Object.entries(after).map(([key, value]) => {
      const pair = written.get(key);
      if (!pair?.value || !same(before[key], value)) return inlineYaml({ [key]: value }).slice(1, -1);
      return this.yaml.slice(spanOf(pair.key).start, spanOf(pair.value).end);
    });
    this.#put(spanOf(map).start, spanOf(map).end, `{${pairs.join(", ")}}`);
  }

  #editValue(pair: Pair, before: unknown, after: unknown, indent: string): void {
    const node = pair.value;
    const nested = nestedLines(after, indent, this.ending);
    if (isMap(node) && isMapping(after) && nested) return this.editMap(node, before as Frontmatter, after);
    if (isSeq(node) && Array.isArray(after) && (node.flow || nested)) {
      if (node.flow) return this.#editFlowList(node, before as unknown[], after);
      return this.#editBlockList(node, before as unknown[], after);
    }
    const colon = this.yaml.indexOf(":", spanOf(pair.key).end) + 1;
    const { start, end } = isNode(node) ? spanOf(node) : { start: colon, end: colon };
    const lineEnd = nextLineStart(this.yaml, colon);
    const onKeyLine = start < end && end < lineEnd;
    const inline = nested || after === null ? "" : inlineYaml(after, { like: onKeyLine ? this.yaml[start] : "" });
    if (onKeyLine && inline && !this.yaml.slice(colon, start).includes("!")) this.#put(start, end, inline);
    else {
      // What stood after the colon goes, but a comment there stays.
      const searchFrom = onKeyLine ? end : colon;
      const rest = this.yaml.slice(searchFrom, lineEnd);
      const isComment = onKeyLine || start >= lineEnd || start === end || /^[|>]/.test(this.yaml[start]);
      const kept = rest.search(isComment ? /(?<![ \t])[ \t]+#|\r?\n/ : /\r?\n/);
      this.#put(colon, searchFrom + kept, inline && ` ${inline}`);
    }
    this.#put(lineEnd, Math.max(lineEnd, this.#linesEnd(pair)), nested);
  }

  #editBlockList(list: YAMLSeq, before: unknown[], after: unknown[]): void {
    const { start } = spanOf(list);
    const dash = `${this.yaml.slice(this.#lineStart(start), start)}- `;
    const like = this.yaml[spanOf(list.items.at(-1)).start];
    const tokens = list.srcToken?.type === "block-seq" ? list.srcToken.items : [];
    const dashes = tokens.flatMap((item) => item.start.filter((token) => token.type === "seq-item-ind"));
    const lines = (items: unknown[]): string =>
      items.map((item) => dash + inlineYaml(item, { like }) + this.ending).join("");
    let done = 0;
    let end = start;
    keptPositions(before, after).forEach((position, n) => {
      const itemStart = this.#lineStart(dashes[n].offset);
      end = this.#linesEnd(list.items[n]);
      if (position === undefined) return this.#put(itemStart, end, "");
      this.#put(itemStart, itemStart, lines(after.slice(done, position)));
      done = position + 1;
    });
    this.#put(end, end, lines(after.slice(done)));
  }

  #editFlowList(list: YAMLSeq, before: unknown[], after: unknown[]): void {
    const spans = list.items.map(spanOf);
    const gap = spans.length > 1 ? this.yaml.slice(spans[0].end, spans[1].start) : "";
    const separator = /^\s*,\s*$/.test(gap) ? gap : ", ";
    const last = spans.at(-1);
    const sources = after.map((item) => inlineYaml(item, { flow: true, like: last && this.yaml[last.start] }));
    const kept = keptPositions(before, after);
    if (last && kept.every((position, n) => position === n)) {
      return this.#put(last.end, last.end, sources.slice(kept.length).map((item) => separator + item).join(""));
    }
    kept.forEach((position, n) => {
      if (position !== undefined) sources[position] = this.yaml.slice(spans[n].start, spans[n].end);
    });
    if (last && after.length > 0) this.#put(spans[0].start, last.end, sources.join(separator));
    else this.#put(spanOf(list).start, spanOf(list).end, `[${sources.join(separator)}]`);
  }

  #lineStart(at: number): number {
    return at === 0 ? 0 : this.yaml.lastIndexOf("\n", at - 1) + 1;
  }

  /** Past the last line of a pair or value. Comment lines below it are not part of it. */
  #linesEnd(item: unknown): number {
    if (!isNode(item)) {
      const { key, value } = item as Pair;
      const isEmpty = !isNode(value) || (isScalar(value) && spanOf(value).start === spanOf(value).end);
      return this.#linesEnd(isEmpty ? key : value);
    }
    if ((isMap(item) || isSeq(item)) && !item.flow) return this.#linesEnd(item.items.at(-1));
    return nextLineStart(this.yaml, spanOf(item).end - 1);
  }

  #put(start: number, end: number, text: string): void {
    if (start < end || text !== "") this.splices.push({ start, end, text });
  }
}

/** For each old item, its place in the new list, or undefined when it goes or is out of order. */
function keptPositions(before: unknown[], after: unknown[]): (number | undefined)[] {
  const places = Map.groupBy([...after.keys()].reverse(), (n) => JSON.stringify(after[n]));
  let reached = -1;
  return before.map((item) => {
    const free = places.get(JSON.stringify(item)) ?? [];
    while (free.length > 0 && free.at(-1)! <= reached) free.pop();
    return free.length > 0 ? reached = free.pop()! : undefined;
  });
}

/** A key that the note spells in another letter case is the same key. */
function withChanges(before: Frontmatter, set: Frontmatter, remove: string[]): Frontmatter {
  const after = new Map(Object.entries(before));
  const spellings = Map.groupBy(after.keys(), foldName);
  function written(key: string): string[] {
    return Object.hasOwn(before, key) && !isOwnKey(key) ? [key] : spellings.get(foldName(key)) ?? [key];
  }
  for (const key of remove.flatMap(written)) after.delete(key);
  checkShape(set);
  for (const [key, value] of Object.entries(JSON.parse(JSON.stringify(set)))) {
    for (const spelling of written(key)) after.set(spelling, value);
  }
  return Object.fromEntries(after);
}

function editYaml(yaml: string, ending: string, set: Frontmatter, remove: string[]): string {
  const loaded = yaml === "" ? undefined : loadYaml(yaml);
  const before = loaded?.values ?? {};
  const after = withChanges(before, set, remove);
  if (same(before, after)) return yaml;
  const editor = new YamlEditor(yaml, ending);
  const map = loaded?.document.contents;
  if (isMap(map)) editor.editMap(map, before, after);
  const edited = isMap(map)
    ? applySplices(yaml, editor.splices)
    : yaml + Object.entries(after).map(([key, value]) => pairYaml(key, value, "", ending)).join("");
  checkSize(edited);
  try {
    if (same((parseFlatYaml(edited) ?? loadYaml(edited)).values, after)) return edited;
  } catch (error) {
    if (!(error instanceof YamlFault) || error.pastLimit) throw error;
  }
  throw new Problem(
    "invalid_note",
    "This change cannot be made without altering other properties, as when they share a YAML anchor.",
    "Edit the frontmatter by hand.",
  );
}

/** Sets and removes top-level keys, and changes no other byte. Undefined values are left out. */
export function editFrontmatter(text: string, set: Frontmatter, remove: string[] = []): string {
  const { bom, yaml, yamlStart } = splitFrontmatter(text);
  const ending = lineEndingOf(text);
  try {
    if (LONE_CR_FRONTMATTER.test(text)) throw new YamlFault(LONE_CR_FAULT);
    const edited = editYaml(yaml ?? "", ending, set, remove);
    if (yaml !== undefined) return text.slice(0, yamlStart) + edited + text.slice(yamlStart + yaml.length);
    return edited === "" ? text : `${bom}---${ending}${edited}---${ending}${text.slice(bom.length)}`;
  } catch (error) {
    if (!(error instanceof YamlFault)) throw error;
    if (error.pastLimit) {
      throw new Problem("too_large", `The frontmatter is refused: ${error.message}.`, "Put long text in the body.");
    }
    throw new Problem(
      "invalid_note",
      `The frontmatter cannot be read at line ${lineCounter(text)(yamlStart + error.offset)}: ${error.message}.`,
      "Correct the YAML at the top of the note, then try again.",
    );
  }
}

/** The text of a new note, which ends in a newline. */
export function composeNote(frontmatter: Frontmatter, body: string): string {
  const ending = lineEndingOf(body);
  const head = editFrontmatter(ending, frontmatter).slice(0, -ending.length);
  return head + body + (body === "" || body.endsWith("\n") ? "" : ending);
}
