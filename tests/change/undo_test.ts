// Where an undo must stop, so that it loses nothing and skips no confirmation.
import assert from "node:assert/strict";
import { revertWherePossible } from "../../core/change/undo/revert.ts";
import { inProcessBrain, USER } from "../support/in_process.ts";
import { fakeToken, lay } from "../support/machine.ts";
import { needs } from "../support/needs.ts";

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

Deno.test(needs("symlinks", "undo reads no note through a link"), async () => {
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
  const { changes, kept } = await revertWherePossible(it.brain, history, writes.map(({ op }) => history.find(op)));
  assert.deepEqual(changes.map(({ path }) => path), ["wiki/other.md"]);
  assert.deepEqual(kept.map(({ path }) => path), [TEA]);
});

Deno.test("undoing a new property takes out its list items, and clashes with a later value", async () => {
  await using it = inProcessBrain({ "wiki/a.md": "A\n", "wiki/x.md": "X\n", "wiki/y.md": "Y\n" });
  const related = await it.call("relate", { from: "wiki/a.md", type: "uses", to: "wiki/x.md" });
  await it.call("relate", { from: "wiki/a.md", type: "uses", to: "wiki/y.md" });
  await it.call("undo", { op: related.op });
  assert.deepEqual((await it.call("read", { path: "wiki/a.md" })).frontmatter.uses, ["[[y]]"]);

  const set = (status) => it.call("set_properties", { path: "wiki/a.md", set: { status } });
  const [added, changed] = [await set("draft"), await set("done")];
  assert.equal((await it.call("undo", { op: added.op })).error.code, "conflict");
  await it.call("set_properties", { path: "wiki/a.md", remove: ["status"] });
  assert.equal((await it.call("undo", { op: changed.op })).error.code, "conflict");
});

Deno.test("an operation that was taken back by hand does not stop the way back", async () => {
  await using it = inProcessBrain({ "wiki/a.md": "A\n" });
  const create = (path) => it.call("write_page", { path, content: "New." });
  const first = await create("wiki/one.md");
  await create("wiki/two.md");
  Deno.removeSync(`${it.machine.root}/wiki/two.md`);
  assert.equal((await it.call("undo", {})).error.code, "already_undone");
  const third = await create("wiki/three.md");
  for (const { op } of [third, first]) assert.deepEqual((await it.call("undo", {})).reverted, [op]);
});

Deno.test("edits undone in any order leave no marks, and an undone move names the note's path", async () => {
  for (const [text, order] of [["A\nB\nC\n", [0, 2, 1]], ["---\r\nk: 1\r\n---\r\nA\r\nB\r\nC", [1, 0, 2]]]) {
    await using it = inProcessBrain({ "wiki/a.md": text });
    const edits = [];
    for (const old of "ABC") edits.push(await it.call("patch_page", { path: "wiki/a.md", old, new: `${old}2` }));
    let last;
    for (const at of order) {
      assert.match(it.machine.read("wiki/a.md"), /edited_by/);
      last = await it.call("undo", { op: edits[at].op });
    }
    assert.equal(it.machine.read("wiki/a.md"), text);
    await it.call("undo", { op: last.op });
    assert.match(it.machine.read("wiki/a.md"), /edited_by[^]*2/);
    await it.call("move", { from: "wiki/a.md", to: "wiki/b.md" });
    assert.equal((await it.call("undo", {})).path, "wiki/a.md");
  }
});
