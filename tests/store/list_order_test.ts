import * as fc from "fast-check";
import assert from "node:assert/strict";
import { indexed } from "../support/index.ts";

/** In ascending order. Each note gets other values than the rest, so that no two tie. */
const COMPARABLE = [-1, 2, "7", 10.5, "2025-12-31", "2026-04", "2026-04-02"];
const TEXT = ["10/10", "7/10", "n/a", "unseen"];

function expectedOrder(valuesByNote, descending) {
  const order = [COMPARABLE, TEXT].flatMap((values) => descending ? values.toReversed() : values);
  return [...new Set(order.flatMap((value) => valuesByNote.findIndex((held) => held.includes(value))))];
}

Deno.test("few notes and many are sorted alike, and pages lose and repeat none", async () => {
  const all = [...COMPARABLE, ...TEXT];
  const holders = fc.array(fc.nat(6), { minLength: all.length, maxLength: all.length });
  const property = fc.asyncProperty(
    holders,
    fc.boolean(),
    fc.integer({ min: 1, max: 4 }),
    async (holderOf, descending, limit) => {
      const valuesByNote = Array.from({ length: 8 }, (_, note) => all.filter((_, at) => holderOf[at] === note));
      const files = valuesByNote.map((values, note) => [`${note}.md`, `---\nrating: ${JSON.stringify(values)}\n---\n`]);
      using vault = await indexed(Object.fromEntries(files));
      const expected = expectedOrder(valuesByNote, descending).map((note) => `${note}.md`);
      // The count of notes that it is given chooses how it sorts.
      for (const total of [8, 1_000_000]) {
        const paths = [];
        for (let offset = 0; offset <= 8; offset += limit) {
          const page = vault.index.readLists((reader) =>
            reader.sorted({}, { key: "rating", descending }, total, { limit, offset })
          );
          paths.push(...page.map(({ path }) => path));
        }
        assert.deepEqual(paths.slice(0, expected.length), expected);
        assert.deepEqual(paths.toSorted(), files.map(([path]) => path));
      }
    },
  );
  await fc.assert(property, { seed: 19, numRuns: 40 });
});

Deno.test("the count of a filter on properties is that of the notes that it lists", async () => {
  const files = Object.fromEntries(Array.from({ length: 24 }, (_, n) => [
    `${n % 5 === 0 ? "memory/_archive" : "wiki"}/${n}.md`,
    `---\na: [${n % 4}, ${n % 3}]\n${n % 2 ? `b: ${n % 7}\n` : ""}---\n`,
  ]));
  using vault = await indexed(files);
  const condition = fc.tuple(
    fc.constantFrom("a", "b"),
    fc.constantFrom("0", "1", "3"),
    fc.constantFrom(undefined, "gte", "lt", "not"),
  );
  const property = fc.property(fc.array(condition, { minLength: 1, maxLength: 3 }), (where) => {
    assert.equal(vault.index.count({ where }), vault.index.notes({ where }).length);
  });
  fc.assert(property, { seed: 19, numRuns: 300 });
});
