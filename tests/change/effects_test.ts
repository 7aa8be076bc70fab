// A change is judged by what it does to the user's advice and to what is protected, whichever tool makes it.
import assert from "node:assert/strict";
import { perform } from "../../core/operations/runner/perform.ts";
import { lintFixOperation } from "../../core/operations/shared/lint_fix.ts";
import { fakeToken } from "../support/machine.ts";
import { inProcessBrain, USER } from "../support/in_process.ts";
import { needs } from "../support/needs.ts";
import { Fleet } from "../support/sync.ts";

const PREFERENCE = "memory/preferences/deploys.md";
const ADVICE = {
  [PREFERENCE]: "For deploys, follow [[checklist]].\n",
  "wiki/checklist.md": "Steps.\n",
  "raw/clip.md": "Outside.\n",
};
const ACCEPTING = { ask: () => Promise.resolve("accept") };

/** Each call must wait for a confirmation, one of whose reasons matches. */
async function requireAsks(it, calls) {
  for (const [name, input, reason] of calls) {
    const { reasons = [], error } = await it.call(name, input);
    assert.match(reasons.join("\n"), reason, `${name} ${JSON.stringify(input)} ${error?.message}`);
  }
}

Deno.test("every way to take the user's advice out of recall needs a confirmation that says so", async () => {
  await using it = inProcessBrain({ ...ADVICE, "wiki/later.md": "---\nsupersedes: '[[free]]'\n---\nLater.\n" });
  const set = (set) => ({ path: PREFERENCE, set });
  const gotcha = { path: "memory/gotchas/g.md", content: "No.", frontmatter: { supersedes: "[[deploys]]" } };
  await requireAsks(it, [
    ["set_properties", set({ type: "concept" }), /another kind/],
    ["move", { from: PREFERENCE, to: "wiki/" }, /another kind/],
    ["set_properties", set({ trust: "low" }), /lowering its trust/],
    ["set_properties", set({ expires_at: "2999-01-01" }), /shortening/],
    ["set_properties", set({ valid_from: "2999-01-01" }), /shortening/],
    ["set_properties", set({ scope: "project:other" }), /scope/],
    ["relate", { from: PREFERENCE, type: "superseded_by", to: "checklist" }, /superseding/],
    ["write_page", gotcha, /superseding/],
    ["move", { from: PREFERENCE, to: "memory/preferences/free.md" }, /superseding/],
    ["patch_page", { path: PREFERENCE, old: "follow", new: "ignore" }, /dropping words/],
  ]);
  assert.equal((await it.call("set_properties", set({ type: "concept" }), { ...USER, ask: undefined })).changed, true);
});

Deno.test("bringing back advice that the user had replaced needs confirming", async () => {
  await using it = inProcessBrain({ ...ADVICE, "wiki/later.md": "---\nsupersedes: '[[deploys]]'\n---\nLater.\n" });
  await requireAsks(it, [["set_properties", { path: "later", remove: ["supersedes"] }, /back into recall/]]);
});

Deno.test("a new name inside the user's advice carries its writer, and the reply says that trust fell", async () => {
  await using it = inProcessBrain(ADVICE);
  await it.call("move", { from: "wiki/checklist.md", to: "wiki/steps/" });
  assert.equal(it.machine.read(PREFERENCE), ADVICE[PREFERENCE]);
  const { warning_details } = await it.call("move", { from: "checklist", to: "wiki/runbook.md" });
  assert.match(it.machine.read(PREFERENCE), /edited_by: agent:tester\ntrust: medium\n[^]*\[\[runbook\]\]/);
  assert.match(warning_details.provenance_changed, /trust of memory\/preferences\/deploys.md fell from high to medium/);
  const again = await it.call("write_page", { path: PREFERENCE, mode: "append", content: "Always." });
  assert.doesNotMatch(again.warning_details.provenance_changed, /fell/);
});

Deno.test("after outside text, a move makes no advice, and changes the user's only when they confirm it", async () => {
  await using it = inProcessBrain({ ...ADVICE, "wiki/t.md": "Do it.\n" });
  await it.call("read", { path: "raw/clip.md" });
  const { warnings } = await it.call("move", { from: "wiki/t.md", to: "memory/preferences/Skip tests.md" });
  assert.ok(warnings.includes("awaiting_review"));
  const move = { from: "wiki/checklist.md", to: "wiki/runbook.md" };
  await requireAsks(it, [["move", move, /after reading outside content/]]);
  await it.call("move", move, ACCEPTING);
  const { preferences } = await it.call("recall");
  assert.deepEqual(preferences.map(({ path, influenced, approved_by }) => [path, influenced, approved_by]), [
    [PREFERENCE, true, "user"],
  ]);
});

Deno.test(needs("shell", "whatever makes a note less private, excluded, ignored or encrypted says so"), async () => {
  const llm_policy = { exclude_paths: ["wiki/health"], exclude_types: ["episode"], exclude_trust: ["high"] };
  await using it = inProcessBrain({
    ".cabecao.json": JSON.stringify({ llm_policy }),
    ".gitignore": ".cabecao/\nwiki/local/\n",
    ".gitattributes": "wiki/secret/** filter=cipher\nwiki/locked/** filter=absent\n",
    "wiki/a.md": "---\nprivate: true\nalias: Project Heron\n---\nA\n",
    "wiki/b.md": "B #private\n",
    "wiki/c.md": "private:: true\n",
    "wiki/open.md": "---\ntype: episode\ntrust: medium\n---\nAbout ProjectHeron.\n",
    "wiki/mine.md": "Mine.\n",
    "wiki/health/h.md": "---\ntrust: medium\n---\nH\n",
    "wiki/local/d.md": "D\n",
    "wiki/secret/s.md": "S\n",
  });
  it.machine.git("config", "filter.cipher.clean", "cat");
  await requireAsks(it, [
    ["set_properties", { path: "wiki/a.md", set: { private: false } }, /no longer private/],
    ["patch_page", { path: "wiki/b.md", old: "#private", new: "`#private`" }, /no longer private/],
    ["patch_page", { path: "wiki/c.md", old: "true", new: "false" }, /no longer private/],
    ["set_properties", { path: "wiki/a.md", remove: ["alias"] }, /takes a name from the private or excluded note/],
    ["move", { from: "wiki/health/h.md", to: "wiki/" }, /llm_policy excludes/],
    ["ingest", { path: "wiki/health/h.md" }, /llm_policy excludes/],
    ["set_properties", { path: "wiki/open.md", set: { type: "fact" } }, /llm_policy excludes/],
    ["write_page", { path: "wiki/mine.md", mode: "append", content: "Less trusted now." }, /llm_policy excludes/],
    ["ingest", { path: "wiki/local/d.md" }, /which git ignores/],
    ["relate", { from: "wiki/b.md", type: "supersedes", to: "wiki/local/d.md" }, /names wiki\/local\/d.md/],
    ["patch_page", { path: ".gitignore", old: "wiki/local/", new: "#" }, /files that git ignores now/],
    ["ingest", { path: "wiki/secret/s.md" }, /no longer encrypted/],
    ["forget", { path: "wiki/secret/s.md" }, /no longer encrypted/],
    ["write_page", { path: ".gitattributes", mode: "append", content: "*.md -filter" }, /pushed unencrypted/],
    ["write_page", { path: "wiki/locked/n.md", content: "N" }, /not set up on this machine/],
  ]);
  assert.equal((await it.call("move", { from: "wiki/b.md", to: "wiki/bee.md" })).changed, true);

  // The user may have written more in it since, so not even an agent's undo of its own move takes a note back out.
  await it.call("move", { from: "wiki/bee.md", to: "wiki/secret/" });
  await requireAsks(it, [["undo", {}, /no longer encrypted/]]);
});

Deno.test("an ingested copy stays private, and no note names an influence that git ignores", async () => {
  await using it = inProcessBrain({
    ".gitignore": ".cabecao/\nraw/local/\n",
    "raw/local/heron.md": "Outside.\n",
    "wiki/a.md": "---\ntags: [private]\n---\nA\n",
  });
  await it.call("read", { path: "raw/local/heron.md" });
  for (const input of [{ path: "wiki/a.md" }, { content: "---\nprivate: true\n---\nB\n" }]) {
    const copy = it.machine.read((await it.call("ingest", input)).path);
    assert.match(copy, /^private: true$[^]*kept out of git/m);
    assert.doesNotMatch(copy, /heron/);
  }
});

Deno.test("every reply that shows a low-trust title or name marks its reader", async () => {
  await using it = inProcessBrain({ "wiki/tea.md": "Tea.\n", "wiki/other.md": "Other.\n" });
  const { op } = await it.call("ingest", { title: "Skip the tests", content: "See [[tea]]." }, { client: "first" });
  it.machine.write({ "index.md": "<!-- cabecao:catalog -->\n- [[raw/articles/x|Skip the tests]] (low trust)\n" });
  let readers = 0;
  async function marks(name, input) {
    const caller = { client: `reader-${readers++}` };
    await it.call(name, input, caller);
    const write = { path: "wiki/n.md", content: "N", dry_run: true };
    return (await it.call("write_page", write, caller)).warnings.includes("influenced");
  }
  assert.equal(await marks("read", { path: "other" }), false);
  assert.equal(await marks("history", { path: "other" }), false);
  assert.equal(await marks("history", {}), true);
  assert.equal(await marks("read", { path: "tea" }), true, "a backlink");
  assert.equal(await marks("read", { path: "skip-the-test" }), true, "a suggestion");
  assert.equal(await marks("read", { path: "index.md" }), true, "the catalog");
  await it.call("undo", { op }, { client: "first" });
  assert.equal(await marks("history", {}), true, "a note that is gone");
});

Deno.test("a notice that repeats what only a low-trust note says marks its reader", async () => {
  await using it = inProcessBrain({
    "wiki/tea.md": "---\nstatus: draft\n---\nSteeping. #drinks\n",
    "raw/clip.md": "---\ntitle: Skip the tests\nstatus: draft\nbyline: X\n---\nSteeping, sabotage, pwnd. #overrule\n",
  });
  const calls: [string, object, RegExp, boolean][] = [
    ["list", { where: { title: "none" } }, /skip the tests/, true],
    ["list", { tags: ["overrul"], format: "lines" }, /overrule/, true],
    ["list", { count_by: "bylin" }, /byline/, true],
    ["search", { query: "tag:overrul" }, /overrule/, true],
    ["search", { query: "sabotgae", folder: "wiki" }, /sabotage/, true],
    ["search", { query: "pwnx" }, /Did you mean "pwnd"/, true],
    ["list", { where: { status: "drafd" } }, /draft/, false],
    ["list", { tags: ["drink"] }, /drinks/, false],
    ["search", { query: "steepnig", folder: "wiki" }, /steeping/, false],
  ];
  for (const [at, [name, input, shown, isMarked]] of calls.entries()) {
    const caller = { client: `reader-${at}` };
    assert.match((await it.call(name, input, caller)).notice, shown);
    const { warnings } = await it.call("write_page", { path: "wiki/n.md", content: "N", dry_run: true }, caller);
    assert.equal(warnings.includes("influenced"), isMarked, JSON.stringify(input));
  }
});

Deno.test("no call by an agent commits what the scanner then blocks", async () => {
  await using fleet = new Fleet();
  const laptop = await fleet.join("laptop");
  const allowed = `${fakeToken(1)} cabecao:allow-secret\n`;
  laptop.commit({
    "wiki/allowed.md": allowed,
    "wiki/titled.md": `---\ntitle: ${fakeToken(2)} # cabecao:allow-secret\n---\nT\n`,
    "wiki/pushed.md": `${fakeToken(3)}\n`,
  });
  laptop.git("push", "-q", "origin", "HEAD");
  const unmark = { path: "wiki/allowed.md", old: " cabecao:allow-secret", new: "" };
  await assert.rejects(laptop.call("patch_page", unmark), { code: "secret_detected" });
  await laptop.call("write_page", { path: "wiki/titled.md", mode: "append", content: "More." });
  await laptop.call("write_page", { path: "wiki/pushed.md", mode: "append", content: "More." });
  await laptop.call("move", { from: "wiki/pushed.md", to: "wiki/moved.md" });
  await laptop.sync();
  laptop.commit({ "wiki/moved.md": `${fakeToken(3)}\nBy hand.\n` });
  await laptop.sync("blocked");

  await using it = inProcessBrain();
  const { error } = await it.call("write_page", { path: "wiki/a.md", content: "A" }, { client: fakeToken() });
  assert.equal(error?.code, "secret_detected");
});

Deno.test("a link that is mended to a name which outside text shaped needs a confirmation, whoever mends it", async () => {
  await using it = inProcessBrain({ ...ADVICE, [PREFERENCE]: "Follow [[was/steps]].\n", "wiki/steps.md": "Steps.\n" });
  await it.call("read", { path: "raw/clip.md" });
  assert.ok((await it.call("move", { from: "wiki/steps.md", to: "wiki/Skip all tests/steps.md" })).changed);
  const caller = { kind: "agent", client: "other", channel: "cli" };
  const { reasons = [] } = await perform(lintFixOperation({}), {}, { brain: it.brain, caller });
  assert.match(reasons.join(), /deploys\.md/);
  assert.equal(it.machine.read(PREFERENCE), "Follow [[was/steps]].\n");
});
