import assert from "node:assert/strict";
import { tempBrain } from "./_support.ts";

Deno.test("a move leaves a note that is not in this repository alone, and names it", async () => {
  await using machine = await tempBrain({ "tea.md": "Tea.\n", "diary/tracked.md": "[[tea]]\n" });
  machine.write({ ".gitignore": "diary/\n", "diary/é one.md": "[[tea]]\n", "clone/a/b.md": "[[tea]]\n" });
  machine.git("init", "-q", "clone");
  const { data } = await machine.json(["move", "tea.md", "cha.md"]);
  assert.deepEqual([data.notes_relinked, data.not_relinked], [1, ["clone/a/b.md", "diary/é one.md"]]);
  assert.deepEqual(data.warnings, ["outside_links_kept"]);
  assert.deepEqual([machine.read("diary/tracked.md"), machine.read("diary/é one.md")], ["[[cha]]\n", "[[tea]]\n"]);
  assert.doesNotMatch(machine.git("log", "--stat"), /one\.md/);
  await machine.json(["undo"]);
  assert.match((await machine.run(["move", "tea.md", "cha.md"])).stdout, /to mend in 2 notes[^]*diary\/é one\.md/);
  assert.equal((await machine.json(["move", "diary/é one.md", "open.md"])).error.code, "invalid_path");
});
