// The main flows, as a user sees them.
import assert from "node:assert/strict";
import { tempBrain } from "../support/machine.ts";
import { transcript } from "../support/transcript.ts";

Deno.test("a transcript fails on other text, a missing line and another exit code", async () => {
  await using machine = await tempBrain();
  await transcript(machine, "$ printf 'a 1\\nb\\nc\\n'; echo d >&2; exit 3\n! d\na …\n…\n[exit 3]");
  for (const wrong of ["$ echo a\nb", "$ echo a; echo b\na", "$ echo a; exit 1\na", "$ echo a; echo b\na…"]) {
    await assert.rejects(transcript(machine, wrong), assert.AssertionError, wrong);
  }
});
