// Walks the registry: no operation may show an agent a word of a hidden note.
import assert from "node:assert/strict";
import { operationModules } from "../../core/operations/runner/registry.ts";
import { assertNoMarker, brainWithHiddenNotes, HIDDEN, MARKER, twinOf } from "../support/hidden.ts";
import { USER } from "../support/in_process.ts";

type Input = Record<string, unknown>;

const TYPO = MARKER.replace("bar", "bra");
const START = MARKER.slice(0, -3);
const NEAR_MISSES = [TYPO, `tea ${START}`, `wiki/tea-${TYPO}.md`, "Kettles", "later", "old"];
const OPERATORS = [`${START}*`, "tag:drinks", "path:journal", "tea -kettle", "task:tea", "tea OR kettle"];
const TEA = "Steep green tea at 75 degrees for two minutes.";

/** For each operation, the calls that are likeliest to bring a hidden note up. None of them holds the marker. */
const CALLS: Record<string, Input[]> = {
  ask: [{ question: "How long do I steep green tea?" }],
  consolidate: [{ action: "material" }, { action: "start" }, { action: "finish" }],
  edit_section: [{ path: "tea", section: "none", content: "x" }, { path: TYPO, section: "Tea", content: "x" }],
  facts: [{}, { subject: "tea" }, { predicate: "comes_from" }],
  forget: [{ id: TYPO }, { id: "wiki/kettle.md", dry_run: true }],
  graph: [{ node: "tea", depth: 2 }, { node: "kettle" }, { node: "origin" }, { node: TYPO }],
  handoff_save: [{ done: ["Made tea"] }],
  history: [{ limit: 200 }, { path: "kettle" }, { path: TYPO }, { path: "index.md" }, { path: ".cabecao.json" }],
  ingest: [{ content: TEA }, ...[".cabecao.json", "index.md", "log.md"].map((path) => ({ path, dry_run: true }))],
  lint: [{ limit: 200 }, { rules: ["unlinked_mention", "orphan_note", "agent_approved", "conflict_copy"] }],
  list: [
    {},
    { folder: "memory/_archive" },
    { open_tasks: true },
    { tags: ["drinks"], format: "lines" },
    { where: { status: "draft" } },
    { tasks: "all" },
    { sort: "-status", properties: ["status", "aliases"] },
    ...["tags", "status", "type", "folder"].map((count_by) => ({ count_by })),
  ],
  move: [
    { from: "wiki/kettle.md", to: "wiki/pot.md", dry_run: true },
    { from: "wiki/journal-club.md", to: "wiki/club.md" },
    { from: "wiki", to: "raw/wiki", dry_run: true },
    { from: TYPO, to: "wiki/x.md" },
  ],
  patch_page: [".cabecao.json", "log.md", "index.md"].map((path) => ({ path, old: "]", new: "] ", dry_run: true })),
  read: [...NEAR_MISSES, "tea", "kettle", "origin", ".cabecao.json", "daily:2024-01-01"].map((path) => ({ path })),
  recall: [{}, { task: "steep green tea", budget_tokens: 9000 }, { task: TYPO }, { task: "tea", format: "lines" }],
  relate: [{ from: "tea", type: "uses", to: TYPO }, { from: "tea", type: "uses", to: "Kettles", dry_run: true }],
  remember: [
    { content: TEA, type: "gotcha", dry_run: true },
    { content: `${TEA} Or three.`, type: "preference" },
    { content: "Tea comes from Yunnan.", subject: "[[tea]]", predicate: "comes_from", object: "Yunnan" },
  ],
  search: [...NEAR_MISSES, START, "tea", "kettle water", '"green tea"', ...OPERATORS].map((query) => ({
    query,
    limit: 100,
  })),
  set_properties: [{ path: TYPO, set: { a: 1 } }, { path: "tea", set: { status: "done" } }],
  status: [{}],
  sync: [{}],
  undo: [{ dry_run: true }, {}],
  write_page: [
    { path: `wiki/tea-${TYPO}.md`, content: "New.", dry_run: true },
    ...["create", "append", "overwrite"].map((mode) => ({ path: "daily:today", content: "x", mode })),
    { path: "daily:2024-01-01", content: "x", mode: "overwrite" },
    ...[".cabecao.json", "log.md"].map((path) => ({ path, content: " ", mode: "append", dry_run: true })),
  ],
};

/** These are asked only what hidden notes could sway, so they must answer as if there were none. */
const SAME_AS_WITHOUT = ["facts", "graph", "list", "read", "recall", "search"];

Deno.test("no operation shows an agent a word of a hidden note", async () => {
  assert.deepEqual(Object.keys(CALLS).sort(), Object.keys(operationModules).sort(), "Give each operation its calls.");
  await using test = await brainWithHiddenNotes();
  const { machine, call } = test;

  // The calls do reach the hidden notes, as the user sees.
  for (const name of [...SAME_AS_WITHOUT, "history", "lint", "status"]) {
    const replies = await Promise.all(CALLS[name].map((input) => call(name, input, USER)));
    assert.match(JSON.stringify(replies), new RegExp(MARKER), name);
  }

  // Every version of every file that is not named with the marker, and the undo of every operation.
  const commits = machine.git("log", "--format=%H").split("\n");
  const paths = ["index.md", "log.md", ".cabecao.json", "wiki/kettle.md"];
  for (const revision of commits) {
    for (const path of paths) assertNoMarker(await call("history", { path, revision }), `${path} at ${revision}`);
    assertNoMarker(await call("undo", { op: revision, dry_run: true }), `undo of ${revision}`);
  }
  for (const path of paths) assertNoMarker(await call("read", { path }), `read ${path}`);

  const before = Object.keys(HIDDEN).map(machine.read, machine);
  // Sync comes last, since it cleans the catalog and the log.
  const names = [...Object.keys(CALLS).filter((name) => name !== "sync"), "sync", "history", "status"];
  for (const name of names) {
    for (const input of CALLS[name]) {
      const reply = await call(name, input);
      assert.ok(!["internal", "invalid_config"].includes(reply.error?.code), JSON.stringify(reply));
      assertNoMarker(reply, `${name} ${JSON.stringify(input)}`);
    }
  }
  assert.deepEqual(Object.keys(HIDDEN).map(machine.read, machine), before);
  for (const path of ["index.md", "log.md"]) assertNoMarker(machine.read(path), path);
  assert.match(machine.read("index.md"), /kettle/);
  assert.match(machine.read("log.md"), /move wiki\/journal-club\.md to wiki\/club\.md/);
  assert.match(machine.git("ls-files"), /uncommitted\.md/);
});

Deno.test("scores, counts and refusals are those of a brain that never had the hidden notes", async () => {
  await using test = await brainWithHiddenNotes();
  await using twin = twinOf(test);
  const comparable = (reply: object): string => JSON.stringify(reply).replace(/\bs_\w{26}/g, "session");
  async function assertSame(name: string, input: Input, part = (reply: object): object => reply): Promise<void> {
    const replies = [await test.call(name, input), await twin.call(name, input)];
    assert.equal(comparable(part(replies[0])), comparable(part(replies[1])), `${name} ${JSON.stringify(input)}`);
  }

  for (const name of SAME_AS_WITHOUT) {
    for (const input of CALLS[name]) await assertSame(name, input);
  }
  await assertSame("lint", {});
  await assertSame("status", {}, ({ counts, broken_links, sync }) => [counts, broken_links, sync.uncommitted]);
  await assertSame("search", { query: MARKER });
  await assertSame("list", { folder: `WIKI/${MARKER} JOURNAL` });
  await assertSame("list", { tags: [`${MARKER}tag`] });

  // Even an agent that knows a name learns nothing from asking for it.
  const earlierNames = [`wiki/earlier-${MARKER}.md`, `wiki/gone-${MARKER}.md`];
  for (const path of [...Object.keys(HIDDEN), ...earlierNames, `wiki/TEA-${MARKER}`, `Tea ${MARKER}`]) {
    for (const name of ["read", "history", "ingest"]) await assertSame(name, { path });
    await assertSame("graph", { node: path });
    await assertSame("forget", { id: path });
    await assertSame("move", { from: path, to: "wiki/out.md" });
    await assertSame("patch_page", { path, old: "tea", new: "coffee" });
    await assertSame("relate", { from: "wiki/tea.md", type: "uses", to: path });
  }
});
