import * as fc from "fast-check";
import assert from "node:assert/strict";
import { clip, widthOf, wrap } from "../../cli/browse/text.ts";
import { View } from "../../cli/browse/view.ts";
import { wordDiff } from "../../core/formats/merge/word_diff.ts";

const textOf = (spans) => spans.map(({ text }) => text).join("");
const text = fc.string({
  unit: fc.constantFrom("tea", " ", "\n", "绿茶", "e\u0301", "😀", "\t", "\x1b[2J", "\u202e", "\u200b"),
  maxLength: 40,
});

Deno.test("a word diff gives back both texts, and ignores line endings", () => {
  fc.assert(
    fc.property(text, text, (before, after) => {
      const parts = wordDiff(before, after);
      if (before === after) return assert.deepEqual(parts, []);
      assert.equal(textOf(parts.filter(({ kind }) => kind !== "added")), before);
      assert.equal(textOf(parts.filter(({ kind }) => kind !== "removed")), after);
    }),
    { seed: 1, numRuns: 200 },
  );
  assert.deepEqual(wordDiff("a\r\nb\r\n", "a\nb\n"), []);
  assert.deepEqual(wordDiff("In old Porto now", "In new Lisbon now").map(({ text }) => text), [
    "In ",
    "old Porto",
    "new Lisbon",
    " now",
  ]);
});

Deno.test("wrapping loses no word, and cutting says so", () => {
  assert.deepEqual([...wrap([{ text: "Steep the 绿茶绿茶绿茶\nnow" }], 9)].map(textOf), [
    "Steep the",
    "绿茶绿茶",
    "绿茶",
    "now",
  ]);
  assert.equal(textOf(clip([{ text: "绿茶" }, { text: "绿茶" }], 6)), "绿茶…");
});

Deno.test("at any size a frame fills the screen, fits it, shows the chosen row, and holds nothing unseen", () => {
  const size = fc.record({ columns: fc.integer({ min: 12, max: 100 }), rows: fc.integer({ min: 4, max: 30 }) });
  fc.assert(
    fc.property(
      fc.array(text, { minLength: 1, maxLength: 20 }),
      size,
      fc.nat(25),
      fc.boolean(),
      (texts, size, moves, opens) => {
        const entries = texts.map((text, at) => ({
          id: `${at}`,
          label: [{ text }],
          aside: "who",
          details: () => [[{ text }]],
        }));
        const view = new View();
        view.update({ title: "Title", sections: [{ heading: "Heading", entries }] });
        view.move(moves);
        if (opens) view.open();
        const lines = view.frame(size, [[{ text: "[q]uit" }]]);
        assert.equal(lines.length, size.rows);
        assert.ok(lines.every((line) => widthOf(line) <= size.columns));
        assert.ok(opens || lines.some((line) => textOf(line).startsWith("> ")));
        assert.doesNotMatch(textOf(lines.flat()), /[\p{Cc}\p{Cf}]/u);
      },
    ),
    { seed: 1, numRuns: 100 },
  );
});
