import assert from "node:assert/strict";
import { commandSpecs } from "../../cli/_specs.ts";
import { profiles } from "../../cli/launcher/profile.ts";
import { REFERENCE, reference } from "../../scripts/docs.ts";

Deno.test("every command has examples and a profile, and the reference is current", async () => {
  for (const { name, profile, examples, hidden } of commandSpecs) {
    assert.ok(profile in profiles() && (hidden || examples.length > 0), name);
  }
  assert.equal(Deno.readTextFileSync(REFERENCE), await reference(), "run `deno task docs`");
});
