import * as fc from "fast-check";
import assert from "node:assert/strict";
import { groupSimilar, MIN_SIMILARITY } from "../../core/features/consolidate/_similar.ts";

Deno.test("grouping finds the close pairs that comparing all would, and no distant one", () => {
  const ranges = fc.array(fc.record({ size: fc.integer({ min: 8, max: 200 }), shift: fc.nat(100) }), { maxLength: 20 });
  const range = (from, size) => Int32Array.from({ length: size }, (_, at) => from + at);
  const property = fc.property(ranges, (pairs) => {
    const items = pairs.flatMap(({ size, shift }, pair) =>
      [0, shift].map((by) => ({ pair, terms: range(pair * 1000 + by, size) }))
    );
    const found = new Set(groupSimilar(items).map(({ items }) => items.map(({ pair }) => pair).join()));
    pairs.forEach(({ size, shift }, pair) => {
      const share = (size - shift) / (size + shift);
      const grouped = found.delete(`${pair},${pair}`);
      if (share >= 0.7 || share < MIN_SIMILARITY) assert.equal(grouped, share >= MIN_SIMILARITY);
    });
    assert.equal(found.size, 0);
  });
  fc.assert(property, { seed: 9, numRuns: 100 });
});
