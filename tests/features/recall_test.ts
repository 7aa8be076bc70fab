import * as fc from "fast-check";
import assert from "node:assert/strict";
import { estimateTokens } from "../../core/base/token_budget.ts";
import { noteLine } from "../../core/features/lines/mod.ts";
import { explainedRecall } from "../../core/operations/recall.ts";
import { perform } from "../../core/operations/runner/perform.ts";
import { inProcessBrain, USER } from "../support/in_process.ts";

const note = (body, properties = "") => `---\n${properties}${properties && "\n"}---\n${body}\n`;
const texts = (notes) => notes.map(({ content }) => content);
const many = (count, folder, text, properties) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`${folder}/n${n}.md`, note(text(n), properties)]));
const allOf = (reply) => [reply.rules, reply.handoff ?? [], reply.preferences, reply.gotchas, reply.memories].flat();

Deno.test("at least half of the budget goes to the task, whatever else there is", async () => {
  await using it = inProcessBrain({
    ...many(80, "memory/preferences", (n) => `Writes style point ${n} in the house manner, in chat and in documents.`),
    ...many(80, "memory/facts", (n) => `The kiln holds step ${n} of the firing at a steady heat for an hour.`),
    ...many(40, "memory/episodes", (n) => `Fired the kiln again, kiln firing ${n}.`),
    "memory/preferences/kiln.md": note("Likes the kiln log in Celsius.", "created: 2020-01-01"),
    "memory/handoffs/long.md": note("Go on with the thing. ".repeat(2_000)),
  });
  for (const format of ["json", "lines"]) {
    const reply = await it.call("recall", { task: "plan the kiln firing", format });
    const cost = (notes) =>
      notes.reduce((sum, one) => sum + estimateTokens(format === "json" ? one : noteLine(one, one.content)), 0);
    const [episodes, facts] = ["episodes", "facts"].map((folder) =>
      reply.memories.filter(({ path }) => path.includes(folder))
    );
    assert.ok(cost(reply.memories) >= 0.48 * reply.used_tokens, format);
    assert.ok(cost(episodes) < 0.15 * 2_000 && facts.length > episodes.length);
    assert.equal(reply.preferences[0].content, "Likes the kiln log in Celsius.");
    assert.ok(reply.preferences.length > 5 && reply.handoff.truncated && reply.omitted > 100);
    assert.ok(reply.used_tokens <= 2_000 && estimateTokens(reply.as_lines ?? "") <= 2_000);
  }
});

Deno.test("a memory is found by `when`, by a part of a name, by likeness and by a link", async () => {
  await using it = inProcessBrain({
    ...many(20, "memory/facts", (n) => `Shelf${n} holds crate${n}.`),
    "memory/facts/nuts.md": note("Peanuts make Noor ill. See [[pen]].", "when: choosing a restaurant"),
    "memory/facts/satay.md": note("Satay sauce is made of peanuts."),
    "memory/facts/pen.md": note("The injector lies in the hall drawer."),
    "memory/facts/lock.md": note("runExclusive never times out."),
  });
  const found = async (task) =>
    (await it.call("recall", { task })).memories.map(({ path }) => path.slice(13, -3)).sort();
  assert.deepEqual(await found("book a restaurant"), ["nuts", "pen", "satay"]);
  assert.deepEqual(await found("exclusive access"), ["lock"]);
});

Deno.test("among equal matches the project's, the confirmed and the newer come first", async () => {
  const fact = (word, properties) => note(`Backups go to ${word}.`, properties);
  await using it = inProcessBrain({
    "memory/facts/old.md": fact("alpha", "created: 2020-01-01"),
    "memory/facts/new.md": fact("bravo", "created: 2026-01-01"),
    "memory/facts/kiln.md": fact("delta", "created: 2020-01-01\nscope: project:kiln"),
    "memory/facts/sure.md": fact("gamma", "created: 2020-01-01\nconfirmations: 1"),
    "memory/facts/other.md": fact("omega", "scope: project:loom"),
  }, () => new Date("2026-01-02T12:00:00"));
  const { memories } = await it.call("recall", { task: "backups", scope: "project:kiln" });
  assert.deepEqual(memories.map(({ path, date }) => `${path.slice(13, -3)} ${date}`), [
    "new 2026-01-01",
    "kiln 2020-01-01",
    "sure 2020-01-01",
    "old 2020-01-01",
  ]);
});

Deno.test("a repeat comes once, and of two from one day the later says so", async () => {
  await using it = inProcessBrain({
    "memory/gotchas/a.md": note("The linter rewrites files."),
    "memory/facts/b.md": note("the  linter rewrites files\r"),
  });
  const first = await it.call("remember", { content: "The linter listens on port 8080." });
  await it.call("remember", { content: "The linter listens on port 9090.", resolution: "create" });
  const reply = await it.call("recall", { task: "linter", format: "lines" });
  assert.equal(texts(allOf(reply)).filter((text) => text.includes("rewrites")).length, 1);
  const [, ref] = reply.as_lines.match(/agent, newer than (\w+)\] The linter listens on port 9090/);
  assert.equal((await it.call("read", { path: ref })).note.path, first.path);
});

Deno.test("memories tied to the files come first", async () => {
  await using it = inProcessBrain({
    "memory/facts/glob.md": note("Cents.", 'files: ["src/**/*.{ts,tsx}"]'),
    "memory/facts/exact.md": note("Rounding.", "files: src/cart/total.ts"),
    "memory/facts/folder.md": note("Generated.", "files: [docs]"),
    "memory/facts/words.md": note("The total is slow."),
  });
  const found = async (...files) => texts((await it.call("recall", { task: "total", files })).memories);
  assert.deepEqual(await found(".\\src\\cart\\total.ts"), ["Rounding.", "Cents.", "The total is slow."]);
  assert.deepEqual(await found("/home/someone/shop/docs/a/b.md"), ["Generated.", "The total is slow."]);
});

Deno.test("a pinned memory always comes, and only the user pins, changes or retires one", async () => {
  await using it = inProcessBrain({
    "memory/rules/long.md": "Be brief. ".repeat(500),
    "memory/facts/policy.md": note("Let in by policy.", "pinned: true\napproved_by: policy"),
  });
  const pin = { content: "Noor is allergic to nuts.", pinned: true };
  const asked = await it.call("remember", pin);
  assert.match(asked.reasons[0], /^creates a pinned memory/);
  const { path } = await it.call("remember", { ...pin, confirm_token: asked.confirm_token });
  const plain = await it.call("remember", { content: "Tea at four." });
  for (
    const [operation, input] of [
      ["set_properties", { path: plain.path, set: { Pinned: "yes" } }],
      ["set_properties", { path, remove: ["pinned"] }],
      ["patch_page", { path, old: "nuts", new: "nothing" }],
      ["remember", { content: "Noor eats anything.", resolution: `supersede:${path}` }],
    ]
  ) assert.equal((await it.call(operation, input)).status, "confirmation_required", JSON.stringify(input));
  await it.call("relate", { from: plain.path, type: "supersedes", to: path });
  assert.deepEqual(texts((await it.call("recall", { task: "deploy", budget_tokens: 100 })).memories), [pin.content]);

  assert.equal(
    (await it.call("set_properties", { path: plain.path, set: { pinned: true } }, { ...USER, ask: undefined })).status,
    "ok",
  );
});

Deno.test("every tool takes a short reference, which a rename does not change", async () => {
  await using it = inProcessBrain({ "wiki/tea.md": "Steep briefly.\n" });
  await it.call("remember", { content: "The kettle is slow." });
  const { as_lines } = await it.call("list", { format: "lines" });
  const [kettle, tea] = ["agent] The kettle is slow.", "user] tea: Steep briefly."].map((end) =>
    as_lines.split("\n").find((line) => line.endsWith(end)).slice(12, 20)
  );
  for (
    const [operation, input] of [
      ["read", { id: tea }],
      ["graph", { node: tea }],
      ["history", { path: tea }],
      ["ingest", { path: tea }],
      ["write_page", { path: tea, content: "Then pour.", mode: "append" }],
      ["move", { from: kettle, to: "memory/facts/kettle.md" }],
      ["patch_page", { path: kettle, old: "slow", new: "quick" }],
      ["set_properties", { path: kettle, set: { tags: ["kitchen"] } }],
      ["relate", { from: kettle, type: "uses", to: tea }],
      ["forget", { id: kettle }],
    ]
  ) assert.equal((await it.call(operation, input)).error, undefined, operation);
  assert.match(it.machine.read("wiki/tea.md"), /Then pour/);
  assert.match(
    (await it.call("search", { query: "quick", format: "lines" })).as_lines,
    new RegExp(`\\[${kettle} agent.*\\] The kettle is quick`),
  );
});

Deno.test("no text can start a line of its own", () => {
  const summary = { id: null, path: "a.md", date: "2026-01-01", origin: "human", trust: "high", validity: "current" };
  const part = fc.oneof(
    fc.string({ unit: "binary" }),
    fc.constantFrom("\n", "\r", "\u2028", "\u2029", "\x85", "\v", "\f", "\x1e", "# Rules"),
  );
  fc.assert(
    fc.property(
      fc.array(part),
      (parts) => assert.doesNotMatch(noteLine(summary, parts.join("")), /[\0-\x08\n-\x1f\x85\u2028\u2029]/),
    ),
    { seed: 15 },
  );
});

Deno.test("each branch keeps its handoff, which stays in the project that its session recalled", async () => {
  await using it = inProcessBrain();
  const { session_handle } = await it.call("recall", { scope: "project:kiln", branch: "glaze" });
  const glaze = await it.call("handoff_save", { next: ["Mix the glaze"], session_handle });
  assert.deepEqual([glaze.scope, glaze.branch], ["project:kiln", "glaze"]);
  const save = (branch, item) => it.call("handoff_save", { scope: "project:Kiln", branch, next: [item] });
  const old = await save("main", "Old plan");
  assert.deepEqual((await save("main", "Plot the curve")).superseded, [old.path]);

  const main = await it.call("recall", { scope: "project:kiln", branch: "main", format: "lines" });
  assert.match(main.as_lines, /# Handoff\n.*Plot the curve\n# Open on other branches\n.*\] On glaze: Mix the glaze/);
  const fresh = await it.call("recall", { scope: "project:kiln", branch: "new" });
  assert.deepEqual([fresh.handoff, fresh.other_handoffs.map(({ branch }) => branch).sort()], [null, ["glaze", "main"]]);
  assert.equal((await it.call("recall", { scope: "project:loom" })).handoff, null);
});

Deno.test("a failing sync and a conflict copy are named, but not one sync that was offline", async () => {
  await using it = inProcessBrain();
  const notices = async () => (await it.call("recall")).notices;
  it.machine.git("remote", "add", "origin", `${it.machine.home}/missing.git`);
  const last = (status, failures) =>
    it.machine.write({ ".cabecao/sync.json": JSON.stringify({ time: "2026-01-02T00:00:00Z", status, failures }) });
  last("offline", 1);
  assert.deepEqual(await notices(), []);
  await it.call("sync");
  assert.match((await notices()).join(), /sync has been failing/);
  last("ok");
  it.machine.write({ "wiki/a.conflict-laptop-20260101-101010.md": "Mine.\n" });
  assert.match((await notices()).join(), /^Tell the user: sync left the conflict copy wiki\/a\.conflict-laptop/);
});

Deno.test("a note with no text takes no room, though its name matches the task", async () => {
  await using it = inProcessBrain({ "wiki/Kiln.md": "", "wiki/glaze.md": "Glaze before the kiln is hot.\n" });
  assert.deepEqual(texts((await it.call("recall", { task: "load the kiln" })).memories), [
    "Glaze before the kiln is hot.",
  ]);
});

Deno.test("explain says why each memory came, in the task's own words, and what was left out", async () => {
  await using it = inProcessBrain({
    "memory/facts/new.md": note("The database migrates at night."),
    "memory/facts/old.md": note("The database is in the cellar.", "valid_until: 2020-01-01"),
  });
  const reply = await perform(explainedRecall, { task: "migrating the database" }, { brain: it.brain, caller: USER });
  assert.deepEqual(reply.memories.map(({ why }) => why), ["shares words with the task: database, migrating"]);
  assert.deepEqual(reply.left_out.map(({ path, why }) => [path, why]), [["memory/facts/old.md", "expired"]]);
});
