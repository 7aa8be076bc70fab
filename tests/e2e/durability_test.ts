import assert from "node:assert/strict";
import { appendTogether, killAtRandom } from "../support/durability.ts";
import { simulate } from "../support/simulation.ts";

Deno.test("three machines taking random steps converge, and lose nothing", async () => {
  const { syncs, kept } = await simulate(1, 80);
  assert.ok(syncs > 5 && kept > 20);
});

Deno.test("servers and the command line appending to one note lose no line", async () => {
  await appendTogether(4, 24);
});

Deno.test("kill -9 in a write, an undo or a sync leaves a whole brain and no lock", async () => {
  await killAtRandom(1, 6);
});
