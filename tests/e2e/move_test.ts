import assert from "node:assert/strict";
import { tempBrain } from "../support/machine.ts";
import { needs } from "../support/needs.ts";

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

Deno.test(
  needs("symlinks", "a move repoints a note's cards on canvases, and changes no other byte there"),
  async () => {
    const board = (file) =>
      `{\r\n\t"nodes":[{"type":"file","file":"${file}"},{"file": "x/chá.md"},{"text":"\\"file\\":\\"chá.md\\""}]}`;
    await using machine = await tempBrain({ "chá.md": "Tea.\n", "a.canvas": board("ch\\u00e1.md"), "n.md": "" });
    Deno.symlinkSync("a.canvas", `${machine.root}/link.canvas`);
    const before = machine.read("a.canvas");
    assert.equal((await machine.json(["move", "chá.md", "drinks/"])).data.notes_relinked, 1);
    assert.equal(machine.read("a.canvas"), board("drinks/chá.md"));
    await machine.json(["undo"]);
    assert.equal(machine.read("a.canvas"), before);
  },
);

Deno.test("a move to a name that would break its links is refused", async () => {
  await using machine = await tempBrain({ "a.md": "A\n", "links.md": "[[a]], [b](a.md) and `code`\n" });
  const { call } = await machine.connect();
  for (const to of ["[1] a.md", "a`b.md", " a.md", "a .md"]) {
    assert.equal((await call("move", { from: "a.md", to })).error?.code, "invalid_path", to);
  }
  assert.equal((await call("move", { from: "a.md", to: "50% (of) é.md" })).notes_relinked, 1);
});
