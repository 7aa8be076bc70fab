import * as fc from "fast-check";
import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { layOut } from "../../core/features/export/layout.ts";

Deno.test("every note gets a cell of its own", () => {
  fc.assert(
    fc.property(fc.nat(80), fc.array(fc.tuple(fc.nat(), fc.nat()), { maxLength: 120 }), (count, pairs) => {
      const links = count ? pairs.map(([from, to]) => ({ from: from % count, to: to % count })) : [];
      const cells = layOut(count, links, { room: 2, aspect: 0.7 });
      assert.ok(cells.every(({ x, y }) => Number.isInteger(2 * x) && Number.isInteger(y)));
      assert.equal(new Set(cells.map(({ x, y }) => `${Math.floor(x)} ${y}`)).size, count);
    }),
    { seed: 1, numRuns: 40 },
  );
});

Deno.test("the page's script passes the type check for browsers", () => {
  const cwd = fileURLToPath(new URL("../../core/features/export/page/", import.meta.url));
  const args = ["check", "--no-lock", "--config", "check.json", "wiring.js"];
  const { success, stderr } = new Deno.Command(Deno.execPath(), { args, cwd }).outputSync();
  assert.ok(success, new TextDecoder().decode(stderr));
});
