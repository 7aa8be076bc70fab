import assert from "node:assert/strict";
import { MemoryQuery } from "../../core/store/memory/ranking.ts";
import { inProcessBrain } from "../support/in_process.ts";

Deno.test("a limit on the uses of terms leaves out the commonest, and keeps the rarest", async () => {
  const common = Array.from({ length: 5 }, (_, n) => [`memory/facts/${n}.md`, `The kettle stands on shelf ${n}.\n`]);
  await using opened = inProcessBrain({ ...Object.fromEntries(common), "memory/facts/rare.md": "Oolong is floral.\n" });
  const index = await opened.brain.index();
  index.readMemories({}, (reader) => {
    const query = new MemoryQuery(reader, "kettle oolong");
    assert.deepEqual(query.scoresByRarest(6), query.scores());
    const kept = reader.numbered([...query.scoresByRarest(5).keys()]);
    assert.deepEqual(kept.map(({ path }) => path), ["memory/facts/rare.md"]);
  });
});
