import assert from "node:assert/strict";
import { lay, Machine, snapshot, tempBrain } from "../support/machine.ts";

const LINKS = "[a](old/kiln.md#top) [[old/kiln]] [b](old/twin.md) [[Kilm]] [c](../up/kiln.md) [d](old/README.md)\n";
const FILES = { "a.md": LINKS, "new/kiln.md": "", "x/twin.md": "", "y/twin.md": "", "x/README.md": "" };

Deno.test("in a plain folder, --fix mends only the links that have one right answer", async () => {
  await using machine = new Machine();
  lay(`${machine.home}/vault`, FILES);
  const before = snapshot(machine.home);
  const dry = await machine.run(["lint", "vault", "--fix", "--dry-run"]);
  assert.match(dry.stdout, /^\+\[a\]\(new\/kiln\.md#top\)/m);
  assert.deepEqual((await machine.json(["lint", "vault", "--fix", "--ignore", "a.md"])).data.fixed, []);
  assert.deepEqual(snapshot(machine.home), before);
  const { data } = await machine.json(["lint", "vault", "--fix"]);
  assert.deepEqual([data.fixed.length, data.by_rule.broken_link], [2, 4]);
  assert.equal(Deno.readTextFileSync(`${machine.home}/vault/a.md`), LINKS.replaceAll("old/kiln", "new/kiln"));
});

Deno.test("in a brain, --fix follows renames in the history, as one operation", async () => {
  const files = { "n/tea.md": "Steep it briefly.\n", "a.md": "[[tea|Tea]]\n", "b.md": "[t](n/tea.md)\n" };
  await using machine = await tempBrain(files);
  for (const [from, to] of [["n/tea.md", "n/cha.md"], ["n/cha.md", "n/green tea.md"]]) {
    machine.git("mv", from, to);
    machine.git("commit", "-qm", "Rename");
  }
  assert.equal((await machine.json(["lint", `${machine.root}/n`, "--fix"])).error.code, "usage");
  assert.equal((await machine.json(["lint", "--fix", "--dry-run"])).data.status, "dry_run");
  const { data } = await machine.json(["lint", "--fix"]);
  assert.deepEqual([data.paths, data.counts.warning], [["a.md", "b.md"], 0]);
  assert.deepEqual([machine.read("a.md"), machine.read("b.md")], ["[[green tea|Tea]]\n", "[t](n/green%20tea.md)\n"]);
  await machine.json(["undo"]);
  assert.deepEqual([machine.read("a.md"), machine.read("b.md")], [files["a.md"], files["b.md"]]);
});

Deno.test("text output counts hints, unless they are asked for", async () => {
  await using machine = new Machine();
  lay(`${machine.home}/vault`, { "a.md": "Drink green tea.\n", "Green tea.md": "Leaves.\n" });
  const { stdout } = await machine.run(["lint", "vault"]);
  assert.match(stdout, /^1 hint: unlinked_mention/m);
  assert.doesNotMatch(stdout, /a\.md/);
  for (
    const flags of [["--rule", "unlinked_mention"], ["--fail-on", "info"], ["--limit", "0"], ["--format", "sarif"]]
  ) {
    assert.match((await machine.run(["lint", "vault", ...flags])).stdout, /a\.md/, flags[0]);
  }
});
