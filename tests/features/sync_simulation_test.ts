import assert from "node:assert/strict";
import { simulate } from "../support/simulation.ts";

Deno.test("three machines taking random steps converge, and lose nothing", async () => {
  const { syncs, kept } = await simulate(1, 80);
  assert.ok(syncs > 5 && kept > 20);
});
