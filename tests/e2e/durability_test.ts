import { appendTogether, killAtRandom } from "../support/durability.ts";
import { needs } from "../support/needs.ts";

Deno.test("servers and the command line appending to one note lose no line", async () => {
  await appendTogether(4, 24);
});

Deno.test(needs("signals", "kill -9 in a write, an undo or a sync leaves a whole brain and no lock"), async () => {
  await killAtRandom(1, 6);
});
