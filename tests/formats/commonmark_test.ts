// Holds our parser to the reference one. docs/markdown.md lists the places where another reading wins.
import spec from "commonmark-spec";
import * as fc from "fast-check";
import assert from "node:assert/strict";
import { scanBody } from "../../core/formats/notes/_body.ts";
import type { Span } from "../../core/formats/notes/_text.ts";
import { lineCounter } from "../../core/formats/notes/mod.ts";
import { referenceReading } from "../support/commonmark.ts";

interface Reading {
  links: string[];
  headings: string[];
  /** The letters and digits in all the code, which show where it starts and ends. */
  codeBlocks: string;
  codeSpans: string[];
}

const letters = (text: string): string => text.replace(/[^\p{L}\p{N}]/gu, "");
const distinct = (items: string[]): string[] => [...new Set(items)].sort();

function ours(text: string): Reading {
  const lineOf = lineCounter(text);
  const { blocks, inline, links } = scanBody(text, 0, lineOf);
  const sourceOf = ({ start, end }: Span): string => text.slice(start, end);
  const fenceContents = blocks.fences.map(({ start, end }) => ({ start: text.indexOf("\n", start) + 1 || end, end }));
  const code = [...fenceContents, ...blocks.indentedCode].sort((a, b) => a.start - b.start);
  const shown = links.filter(({ syntax, tentative }) => syntax === "markdown" && !tentative);
  return {
    links: distinct(shown.map(({ target, anchor }) => anchor ? `${target}#${anchor}` : target)),
    headings: blocks.headings.map(({ level, contentStart }) => `${level} ${lineOf(contentStart - 1)}`),
    codeBlocks: letters(code.map(sourceOf).join("")),
    codeSpans: inline.codeSpans.map(sourceOf).map(letters),
  };
}

function theirs(text: string): Reading {
  const { destinations, headings, codeBlocks, codeSpans } = referenceReading(text);
  const local = destinations.filter((url) => !/^[a-z][a-z\d+.-]*:/i.test(url))
    .map((url) => url.split("#").map((part) => part.trim()).join("#").replace(/\?\w+=[^#]*|#$/, ""));
  return {
    links: distinct(local.filter(Boolean)),
    headings,
    codeBlocks: letters(codeBlocks.join("")),
    codeSpans: codeSpans.map(letters),
  };
}

/** In these examples an item is indented by four spaces or more. As in an outliner, it is still an item, and not code. */
const INDENTED_ITEMS = [110, 289, 313];

Deno.test("every example of the spec has the reference parser's links, headings and code", () => {
  const examples: { number: number; markdown: string }[] = spec.tests;
  assert.equal(examples.length, 652);
  const differences = examples.flatMap(({ number, markdown }) => {
    const text = markdown.replaceAll("→", "\t");
    const readings = [ours(text), theirs(text)].map((reading) => JSON.stringify(reading));
    const differs = readings[0] !== readings[1];
    return differs === INDENTED_ITEMS.includes(number) ? [] : [[number, text, ...readings]];
  });
  assert.deepEqual(differences, []);
});

const PIECES = [
  ..."ab []()<>`\\\"'!*_#=-:&",
  ...["\n", "\n", "\n", "\n\n", "\n> ", "\n- ", "\n1. ", "\n  ", "\n    ", "\n\t", "\n# ", "\n===", "\n---", "> "],
  ...["```", "\n```\n", "\n~~~", "``", "](", "](c.md)", "](<d e>)", "![", "[r]", "[r]", "[]", "\n[r]: f.md", "\n[R]:"],
  ...[' "t"', "<i>", "\n<div>", '<i a="', "<!--", "-->", "<http://h>", "&amp;", "\n<pre>", "</pre>"],
];
/** Wikilinks, MkDocs blocks, items that are indented too far. */
const OTHER_DIALECTS = /\[\[|!!!|===!* +"|:(?: {3}|\t)|(?: {4}|\t)[ \t>]*(?:[-*]|1\.)(?:\s|$)/;
/** Against the spec, the reference prefers a later definition of a label when an underline follows that one. */
const REFERENCE_FAULT = /\[r\]:.*\[r\]:.*\n[ \t>]*[=-]/is;

Deno.test("generated text has the reference parser's links, headings and code", async () => {
  const texts = fc.array(fc.constantFrom(...PIECES), { maxLength: 30, size: "max" })
    .map((pieces) => pieces.join(""))
    .filter((text) => !OTHER_DIALECTS.test(text) && !REFERENCE_FAULT.test(text));
  await fc.assert(
    fc.property(texts, (text) => assert.deepEqual(ours(text), theirs(text))),
    { seed: 3, numRuns: 20_000 },
  );
});
