import assert from "node:assert/strict";
import { needs } from "../support/needs.ts";
import { WindowsUser } from "../support/wine.ts";

Deno.test(needs("wine", "review takes keys at a Windows console, and no paste"), async () => {
  await using user = new WindowsUser();
  await user.json(["init", "--no-clients"]);
  await user.json(["remember", "Tea is at nine"]);
  const { code, screen } = await user.console(["review"], [
    [/\]uit/, "uuu"],
    [/pasted/, "a"],
    [/Accepted/, "q"],
  ]);
  assert.equal(code, 0, screen);
  assert.match(screen, /Tea is at nine[^]*Accepted 1, undid 0, left 0/);
});
