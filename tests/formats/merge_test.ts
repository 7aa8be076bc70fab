import * as fc from "fast-check";
import assert from "node:assert/strict";
import { encode } from "../../core/base/files.ts";
import { joinTexts } from "../../core/formats/merge/by_hand.ts";
import { conflictCopyPath } from "../../core/formats/merge/conflict_copy.ts";
import { mergeLines } from "../../core/formats/merge/lines.ts";
import { mergeSettings, mergeSides } from "../../core/formats/merge/sides.ts";
import { conflictOf, parseNote } from "../../core/formats/notes/mod.ts";

const decode = (bytes) => bytes && new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
const merge = (...texts) =>
  decode(mergeSides("n.md", ...texts.map((text) => text === undefined ? text : encode(text))));
const note = (yaml, body = "A\nB\nC\n") => `---\n${yaml}\n---\n${body}`;

Deno.test("frontmatter merges by key, and keeps the bytes that neither side changed", () => {
  const saved = (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`;
  const sides = [
    note("title: 'T' # mine\ntags: [a, old]\nupdated: 2026-01-01\ntrust: high"),
    note("title: 'T' # mine\ntags: [a, b]\nupdated: 2026-03-01\ntrust: medium", "A1\nB\nC\n"),
    note("title: 'T' # mine\ntags: [a, old, c]\nupdated: 2026-02-01\ntrust: low", "A\nB\nC2\n"),
  ];
  const merged = note("title: 'T' # mine\ntags: [a, b, c]\nupdated: 2026-03-01\ntrust: low", "A1\nB\nC2\n");
  assert.equal(merge(...sides), merged);
  assert.equal(merge(...sides.map(saved)), saved(merged));
  assert.equal(merge(note("title: A"), note("title: B"), note("title: C")), undefined);
  const times = ["2026-01-01", "2026-03-01T23:00:00-05:00", "2026-03-02T01:00:00Z"].map((time) =>
    note(`updated: ${time}`)
  );
  assert.equal(merge(...times), times[1]);
  assert.equal(
    merge(note("tags: [a]"), note("tags: [a, b]"), note('tags: [a, c]\nabout: "Bug #12"')),
    note('tags: [a, b, c]\nabout: "Bug #12"'),
  );
  assert.equal(merge(note("tags: [a]"), note("tags: [a, b]"), note("tags: [a, c] # it's why")), undefined);
  assert.equal(merge(undefined, "Mine\n", "Yours\n"), undefined);
  assert.equal(merge(undefined, "Same\r\n", "Same\n"), "Same\n");
});

Deno.test("a merged note is no more trusted or approved than either side", () => {
  const marks = fc.record({
    origin: fc.constantFrom("human", "agent:a", "ingest:web"),
    trust: fc.constantFrom("low", "medium", "high"),
    approved_by: fc.constantFrom("user", "policy"),
    edited_by: fc.constantFrom("agent:a", "agent:b"),
    influenced_by: fc.constantFrom('["[[x]]"]', '["[[y]]"]'),
  }, { requiredKeys: [] });
  const yaml = (set) => ["title: T", ...Object.entries(set).map((pair) => pair.join(": "))].join("\n");
  const rank = ({ trust }) => ["low", "medium", "high"].indexOf(trust);
  let merges = 0;
  fc.assert(
    fc.property(marks, marks, marks, (base, ours, theirs) => {
      const sides = [note(yaml(ours), "A1\nB\nC\n"), note(yaml(theirs), "A\nB\nC2\n")];
      const text = merge(note(yaml(base)), ...sides);
      if (text === undefined) return;
      merges++;
      const merged = parseNote("n.md", text);
      for (const side of sides.map((text) => parseNote("n.md", text))) {
        assert.ok(rank(merged) <= rank(side));
        assert.ok(merged.origin !== "human" || side.origin === "human");
        assert.ok(merged.approvedBy !== "user" || side.approvedBy === "user");
        assert.ok(side.approvedBy !== "policy" || merged.approvedBy === "policy");
        assert.ok(merged.editedBy || !side.editedBy);
        assert.ok(side.influencedBy.every((link) => merged.influencedBy.includes(link)));
      }
    }),
    { seed: 1, numRuns: 400 },
  );
  assert.ok(merges > 200);
});

Deno.test("a merge by line holds just what both sides kept or added, in their order", () => {
  const base = Array.from({ length: 12 }, (_, at) => `base ${at}`);
  const edits = fc.array(fc.tuple(fc.nat(12), fc.nat(2), fc.nat(2)), { maxLength: 3 });
  const apply = (name, list) =>
    list.reduce(
      (lines, [at, drop, add], step) =>
        lines.toSpliced(at, drop, ...Array.from({ length: add }, (_, n) => `${name} ${step}.${n}`)),
      base,
    );
  fc.assert(
    fc.property(edits, edits, (one, other) => {
      const sides = [apply("ours", one), apply("theirs", other)];
      const merged = mergeLines(...[base, ...sides].map((lines) => lines.map((line) => `${line}\n`).join("")))?.match(
        /.+/g,
      );
      if (!merged) return;
      const wanted = new Set(
        sides.flat().filter((line) => !base.includes(line) || sides.every((side) => side.includes(line))),
      );
      assert.deepEqual(merged.toSorted(), [...wanted].sort());
      for (const side of sides) {
        assert.deepEqual(
          merged.filter((line) => side.includes(line)),
          side.filter((line) => wanted.has(line)),
        );
      }
    }),
    { seed: 1, numRuns: 1000 },
  );
});

Deno.test("settings merge by key", () => {
  const settle = (...values) => decode(mergeSettings(...values.map((value) => encode(JSON.stringify(value)))));
  const merged = settle({ a: [1], gone: 1 }, { a: [1, 2], c: { x: 1 } }, { a: [1, 3], gone: 1, c: { y: 2 } });
  assert.deepEqual(JSON.parse(merged), { a: [1, 2, 3], c: { x: 1, y: 2 } });
  assert.equal(settle({ c: { x: 0 } }, { c: { x: 1 } }, { c: { x: 2 } }), undefined);
});

Deno.test("keeping both texts leaves one block of frontmatter, with the weaker provenance", async () => {
  const joined = await joinTexts(
    "n.md",
    note("title: N\ntags: [a]", "A\nN\n"),
    note("title: C\ntags: [b]\ntrust: low", "A\nC\n"),
    () => "both",
  );
  assert.equal(joined, note("title: N\ntags: [a, b]\ntrust: low", "A\nN\nC\n"));
});

Deno.test("keeping both texts never spoils JSON", async () => {
  await assert.rejects(joinTexts("map.canvas", '{"a":1}', '{"a":2}', () => "both"), /valid JSON/);
});

Deno.test("a conflict copy's name fits the disk, wherever a long name has its dot", () => {
  for (const path of [`${"茶".repeat(83)}.md`, `v1.${"x".repeat(250)}`]) {
    const copy = conflictCopyPath(path, "laptop", new Date(), () => false);
    assert.ok(encode(copy).length <= 255 && conflictOf(copy), copy);
  }
});
