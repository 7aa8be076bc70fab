import * as fc from "fast-check";
import assert from "node:assert/strict";
import { openBrain } from "../support/in_process.ts";
import { snapshot, tempBrain } from "../support/machine.ts";
import { needs } from "../support/needs.ts";

const append = (path, content) => ({ path, content, mode: "append" });

Deno.test("a bare undo goes further back each time, and an undo can be undone", async () => {
  await using machine = await tempBrain({ "日记.md": "Start.\n" });
  const { ok, call } = await machine.connect();
  assert.equal((await call("undo")).error.code, "nothing_to_undo");
  const first = await ok("write_page", append("日记.md", "One."));
  const afterFirst = machine.read("日记.md");
  await ok("write_page", append("日记.md", "Two."));
  await ok("undo");
  assert.equal(machine.read("日记.md"), afterFirst);
  const second = await ok("undo");
  assert.equal(machine.read("日记.md"), "Start.\n");
  assert.match(machine.git("log", "-1"), new RegExp(`Cabecao-Reverts: ${first.op}`));
  assert.equal((await call("undo", { op: first.op })).error.code, "already_undone");
  assert.equal((await call("undo", { op: "nonsense" })).error.code, "not_found");
  await ok("undo", { op: second.op });
  assert.equal(machine.read("日记.md"), afterFirst);
  assert.deepEqual((await ok("undo")).reverted, [first.op]);
});

Deno.test("later edits survive an undo, and a true clash changes nothing", async () => {
  await using machine = await tempBrain({ "a.md": "One\nTwo\nThree\n" });
  const { ok, call } = await machine.connect();
  const two = await ok("patch_page", { path: "a.md", old: "Two", new: "2" });
  machine.write({ "a.md": machine.read("a.md").replace("Three", "3 by hand") });
  await ok("undo", { op: two.op });
  assert.equal(machine.read("a.md"), "One\nTwo\n3 by hand\n");

  const one = await ok("patch_page", { path: "a.md", old: "One", new: "1" });
  const added = await ok("write_page", append("a.md", "Four"));
  await ok("undo", { op: one.op });
  // An agent's text is still there, so the mark that the undone edit added must be too.
  assert.match(machine.read("a.md"), /edited_by: agent:tester\ntrust: medium\n---\nOne\nTwo\n3 by hand\n\nFour\n$/);
  machine.write({ "a.md": machine.read("a.md").replace("Four", "4 by hand") });
  const before = machine.state();
  assert.equal((await call("undo", { op: added.op })).error.code, "conflict");
  assert.deepEqual(machine.state(), before);
});

Deno.test("undo follows a note that was moved, and carries edits back with a move", async () => {
  const text = "A first line that makes the note easy to recognise.\nMiddle\nLast\n";
  await using machine = await tempBrain({ "a.md": text });
  const { ok } = await machine.connect();
  const patched = await ok("patch_page", { path: "a.md", old: "Middle", new: "Centre" });
  const moved = await ok("move", { from: "a.md", to: "b.md" });
  await ok("undo", { op: patched.op });
  assert.equal(machine.read("b.md"), text);
  machine.write({ "b.md": text + "By hand\n" });
  await ok("undo", { op: moved.op });
  assert.equal(machine.read("a.md"), text + "By hand\n");
  assert.ok(!("b.md" in snapshot(machine.root)));

  const { entries } = await ok("history", { path: "a.md" });
  assert.deepEqual(entries.map(({ client }) => client), ["tester", "manual", "tester", "tester", "tester", null]);
  const old = await ok("history", { path: "a.md", revision: patched.op });
  assert.match(old.text, /Centre/);
  assert.match(old.diff, /-Middle\n\+Centre/);
});

Deno.test("history follows a move that rewrote most of a short note", async () => {
  await using machine = await tempBrain({ "a.md": "[[a]]\n", "shelf/b.md": "B\n" });
  const { ok } = await machine.connect();
  await ok("move", { from: "a.md", to: "renamed.md" });
  assert.equal((await ok("move", { from: "renamed.md", to: "shelf" })).path, "shelf/renamed.md");
  assert.equal((await ok("history", { path: "shelf/renamed.md" })).entries.length, 3);
});

Deno.test(
  needs("unlinking", "undo works on another machine, and after this one's state is deleted or damaged"),
  async () => {
    await using machine = await tempBrain({ "a.md": "Mine.\n" });
    const { ok } = await machine.connect();
    const { session_handle: session } = await ok("recall");
    await ok("write_page", append("a.md", "Theirs."));
    await ok("history");
    const clone = `${machine.home}/clone`;
    assert.equal((await machine.json(["init", machine.root, "--dir", clone, "--no-clients"])).data.action, "cloned");
    assert.equal((await machine.json(["undo", "--session", session, "--brain", clone])).code, 0);
    assert.equal(Deno.readTextFileSync(`${clone}/a.md`), "Mine.\n");

    Deno.removeSync(`${machine.root}/.cabecao`, { recursive: true });
    assert.equal((await ok("history")).entries.length, 3);
    machine.write({ ".cabecao/history.db": "not a database ".repeat(500) });
    assert.equal((await machine.json(["undo", "--list"])).data.operations.length, 1);
    machine.git("reset", "-q", "--hard", "HEAD^");
    assert.deepEqual((await machine.json(["undo", "--list"])).data.operations, []);
  },
);

Deno.test("with autocrlf, edits and their undo keep each file's own line endings", async () => {
  await using machine = await tempBrain({
    "lf.md": "One\nTwo\n",
    "stored-crlf.md": "One\r\nTwo\r\n",
    "crlf.md": "One\nTwo\n",
  });
  machine.git("config", "core.autocrlf", "true");
  Deno.removeSync(`${machine.root}/crlf.md`);
  machine.git("checkout", "--", "crlf.md");
  const before = snapshot(machine.root);
  const { ok } = await machine.connect();
  const { session_handle: session } = await ok("recall");
  for (const path of ["lf.md", "stored-crlf.md", "crlf.md"]) await ok("patch_page", { path, old: "Two", new: "2" });
  assert.deepEqual([machine.git("status", "--short"), machine.git("rev-list", "--count", "HEAD")], ["", "5"]);
  await ok("undo", { session });
  assert.deepEqual(snapshot(machine.root), before);
});

Deno.test("property: undoing a session of any edits restores every byte", async () => {
  const files = {
    "a.md": "\ufeff---\r\n# mine\r\ntags: [x]\r\n---\r\n# H\r\n\r\nSee [[b]] and [c](sub/c.md).\r\nword",
    "b.md": "# H\n\nword [[a#H|there]]\n",
    "sub/c.md": '---\nup: "[[a]]"\n---\n\n# H\n[b](../b.md) word\n\n\n',
    "empty.md": "",
  };
  await using machine = await tempBrain(files);
  using session = openBrain(machine);
  const start = snapshot(machine.root);
  const path = fc.constantFrom(...Object.keys(files), "d.md", "new/e.md");
  const text = fc.constantFrom("Plain.", "---", "- [ ] $& task", "[[b]] ação", "line\nline");
  const step = fc.oneof(
    fc.tuple(fc.constant("write_page"), fc.record({ path, content: text, mode: fc.constantFrom("create", "append") })),
    fc.tuple(fc.constant("patch_page"), fc.record({ path, old: fc.constant("word"), new: text })),
    fc.tuple(fc.constant("edit_section"), fc.record({ path, section: fc.constant("H"), content: text })),
    fc.tuple(fc.constant("set_properties"), fc.record({ path, set: fc.record({ k: text }) })),
    fc.tuple(fc.constant("relate"), fc.record({ from: path, type: fc.constant("uses"), to: path })),
    fc.tuple(fc.constant("move"), fc.record({ from: path, to: path })),
    fc.tuple(fc.constant("remember"), fc.record({ content: text })),
  );
  let runs = 0;
  let commits = 0;
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 4, maxLength: 9 }), async (steps) => {
      const handle = `run-${++runs}`;
      for (const [tool, input] of steps) {
        const { error, changed } = await session.call(tool, { ...input, session_handle: handle });
        assert.notEqual(error?.code, "internal", error?.message);
        if (changed) commits++;
      }
      const { error } = await session.call("undo", { session: handle });
      assert.ok(!error || error.code === "nothing_to_undo", error?.message);
      assert.deepEqual(snapshot(machine.root), start);
      assert.equal(machine.git("status", "--short"), "");
    }),
    { seed: 11, numRuns: 25, endOnFailure: true },
  );
  assert.ok(commits > 50, `only ${commits} of the steps changed anything`);
});

Deno.test("an empty --op or --session undoes nothing", async () => {
  await using machine = await tempBrain();
  await machine.json(["remember", "--json-input", '{"content": "Keep me.", "tags": [2024]}']);
  const before = machine.state();
  assert.match(machine.read("memory/facts/keep-me.md"), /2024/);
  for (const flag of ["--op", "--session"]) assert.equal((await machine.json(["undo", flag, ""])).code, 2);
  assert.deepEqual(machine.state(), before);
});
