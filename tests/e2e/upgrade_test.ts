import assert from "node:assert/strict";
import { tempBrain } from "../support/machine.ts";
import { needs } from "../support/needs.ts";

Deno.test(needs("terminal", "upgrade adds missing git settings after a restore tag, for the user alone"), async () => {
  await using brain = await tempBrain();
  brain.write({ ".gitignore": "mine\r\nlast" });
  brain.git("rm", "-q", ".gitattributes");
  brain.git("commit", "-qam", "An older layout");
  const before = brain.state();
  assert.equal((await brain.run(["upgrade"])).code, 4);
  assert.match((await brain.terminal(["upgrade", "--dry-run"])).screen, /Would add \.cabecao\/ to \.gitignore/);
  assert.deepEqual([brain.state(), brain.git("tag")], [before, ""]);

  assert.equal((await brain.terminal(["upgrade"])).code, 0);
  assert.equal(brain.read(".gitignore"), "mine\r\nlast\r\n.cabecao/\r\n");
  assert.equal(brain.git("check-attr", "merge", "log.md"), "log.md: merge: union");
  const tag = brain.git("tag", "--list", "cabecao/restore/*");
  assert.deepEqual([brain.git("rev-parse", tag), brain.git("status", "--porcelain")], [before.head, ""]);

  assert.match((await brain.terminal(["upgrade"])).screen, /nothing to migrate\.\nNothing was changed/);
  assert.equal(brain.git("tag"), tag);
  await brain.terminal(["undo"]);
  assert.deepEqual(brain.state().files, before.files);
});

Deno.test(needs("terminal", "upgrade leaves an adopted vault alone, and refuses a newer schema"), async () => {
  await using brain = await tempBrain({ "a.md": "A\n" });
  const before = brain.state();
  assert.equal((await brain.terminal(["upgrade"])).code, 0);
  assert.deepEqual(brain.state(), before);
  brain.write({ ".cabecao.json": '{"schemaVersion": 2}' });
  assert.match((await brain.terminal(["upgrade"])).screen, /invalid_config.*version 2/);
});
