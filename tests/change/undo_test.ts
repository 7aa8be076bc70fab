// Where an undo must stop, so that it loses nothing and skips no confirmation.
import assert from "node:assert/strict";
import { revertWhatFits } from "../../core/change/undo/revert.ts";
import { inProcessBrain, USER } from "../support/in_process.ts";
import { fakeToken, lay } from "../support/machine.ts";

const TEA = "wiki/tea.md";
const APPEND = { path: TEA, mode: "append", content: "Two" };

async function assertClash({ machine, call }, op, reason) {
  const before = machine.state();
  const { error } = await call("undo", { op }, USER);
  assert.equal(error?.code, "conflict");
  assert.match(error.message, reason);
  assert.deepEqual(machine.state(), before);
}

Deno.test("undo does not remove a new note that has been edited since", async () => {
  await using it = inProcessBrain();
  const { op } = await it.call("write_page", APPEND);
  it.machine.write({ [TEA]: `${it.machine.read(TEA)}\nBy hand\n` });
  await assertClash(it, op, /has been edited since/);
});

Deno.test("undo does not bring back a note that has been removed since", async () => {
  await using it = inProcessBrain({ [TEA]: "One\n" });
  const { op } = await it.call("write_page", APPEND);
  Deno.removeSync(`${it.machine.root}/${TEA}`);
  await assertClash(it, op, /has since been removed/);
});

Deno.test("undo overwrites no file that was created again after a move or a removal", async () => {
  await using it = inProcessBrain({ [TEA]: "One\n" });
  const move = await it.call("move", { from: TEA, to: "wiki/cha.md" });
  it.machine.write({ [TEA]: "Another\n" });
  await assertClash(it, move.op, /has since been created again/);

  await it.call("write_page", { path: "wiki/new.md", content: "New" });
  const removal = await it.call("undo");
  it.machine.write({ "wiki/new.md": "Another\n" });
  await assertClash(it, removal.op, /has since been created again/);
});

Deno.test("undo reads no note through a link", { ignore: Deno.build.os === "windows" }, async () => {
  await using it = inProcessBrain({ "wiki/box/tea.md": "One\n" });
  const { root, home } = it.machine;
  const { op } = await it.call("write_page", { ...APPEND, path: "wiki/box/tea.md" });
  lay(home, { "elsewhere/tea.md": "One\n" });
  Deno.removeSync(`${root}/wiki/box`, { recursive: true });
  Deno.symlinkSync(`${home}/elsewhere`, `${root}/wiki/box`);
  assert.equal((await it.call("undo", { op })).error?.code, "unsafe_path");
});

Deno.test("an agent skips confirmation only when it undoes its own unconfirmed work", async () => {
  await using it = inProcessBrain();
  const ana = { remoteUser: "ana" };
  const { op } = await it.call("ingest", { title: "Clip", content: "Text." }, ana);
  for (const caller of [{ ...ana, client: "other" }, { remoteUser: "bia" }]) {
    assert.equal((await it.call("undo", { op }, caller)).status, "confirmation_required", JSON.stringify(caller));
  }
  assert.equal((await it.call("undo", { op }, ana)).changed, true);
});

Deno.test("an unattended revert leaves a file with an uncommitted secret alone, and takes back the rest", async () => {
  await using it = inProcessBrain({ [TEA]: "Start\n\nOne\n", "wiki/other.md": "One\n" });
  const writes = [
    await it.call("write_page", APPEND),
    await it.call("write_page", { ...APPEND, path: "wiki/other.md" }),
  ];
  it.machine.write({ [TEA]: it.machine.read(TEA).replace("Start", fakeToken()) });
  const history = await it.brain.history();
  const { changes, kept } = await revertWhatFits(it.brain, history, writes.map(({ op }) => history.find(op)));
  assert.deepEqual(changes.map(({ path }) => path), ["wiki/other.md"]);
  assert.deepEqual(kept.map(({ path }) => path), [TEA]);
});
