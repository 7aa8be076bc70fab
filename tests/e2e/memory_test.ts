import assert from "node:assert/strict";
import { estimateTokens } from "../../core/base/token_budget.ts";
import { likeness } from "../../core/features/memory/likeness.ts";
import { portabilityProblem } from "../../core/formats/notes/mod.ts";
import { tempBrain } from "../support/machine.ts";

Deno.test("a different number, sign or negation is never the same", () => {
  for (
    const [fresh, old, expected] of [
      ["use  Tabs", "Use tabs.", "same"],
      ["Pass -d to it.", "Pass -D to it.", "similar"],
      ["The cap is 5 Mb.", "The cap is 5 MB.", "similar"],
      ["The boss of Noor is on call.", "Noor is on call.", "similar"],
      ["Café first.".normalize("NFD"), "Café first.", "same"],
      ["Use tabs.", "Indent well. Use tabs.", "same"],
      ["Use tabs. Never in YAML.", "Use tabs.", "extends"],
      ["Use tabs, said nobody ever.", "Use tabs.", "different"],
      ["Do not use tabs.", "Use tabs.", "similar"],
      ["Use tabs.", "Do not use tabs.", "similar"],
      ["Não use abas.", "Use abas.", "similar"],
      ["The freezer drawer is kept at -18", "The freezer drawer is kept at 18", "similar"],
      ["The payment gateway timeout is 30.5", "The payment gateway timeout is 30", "similar"],
      ["The payment gateway timeout is 300", "The payment gateway timeout is 30", "similar"],
      ["1. Copy the data\n2. Stop it", "1. Stop it\n2. Copy the data", "similar"],
      ["Deploy on Friday", "Never do these:\n- Deploy on Friday", "similar"],
      ["Bleed the radiators.", "Use tabs.", "different"],
    ]
  ) assert.equal(likeness(fresh, old), expected, `${fresh} against ${old}`);
});

Deno.test("remember creates, skips, updates and asks, within one scope and type", async () => {
  await using machine = await tempBrain();
  const { ok } = await machine.connect();
  const remember = (content, more) => ok("remember", { type: "gotcha", content, ...more });
  const text = "The staging database listens on port 5433.";
  const first = await remember(text, { tags: ["db"] });
  assert.deepEqual([first.decision, (await remember(text)).decision], ["created", "skipped"]);
  assert.equal((await remember(text, { scope: "project:shop" })).decision, "created");
  assert.equal((await remember(text, { type: "fact" })).decision, "created");
  const longer = await remember(`${text} It needs TLS.`, { tags: ["#tls"] });
  assert.deepEqual([longer.decision, longer.path, longer.id], ["updated", first.path, first.id]);
  assert.deepEqual((await ok("read", { id: first.id })).frontmatter.tags, ["db", "tls"]);

  const changed = "The staging database listens on port 6000. It needs TLS.";
  const unsure = await remember(changed);
  assert.deepEqual([unsure.decision, unsure.changed, unsure.candidates[0].id], ["needs_resolution", false, first.id]);
  assert.equal((await remember(changed, { resolution: "skip" })).changed, false);
  assert.equal((await remember(changed, { resolution: `supersede:${first.id}` })).decision, "superseded");
  assert.deepEqual((await ok("recall", { scope: "global" })).gotchas.map(({ content }) => content), [changed]);
});

Deno.test("a fact supersedes the one before it, unless its predicate takes several values", async () => {
  await using machine = await tempBrain();
  const { ok } = await machine.connect();
  const fact = (predicate, object, valid_from) =>
    ok("remember", { content: `Shop ${predicate} ${object}`, subject: "Shop", predicate, object, valid_from });
  const holding = async (predicate, as_of) =>
    (await ok("facts", { subject: "shop", predicate, as_of })).facts.filter(({ validity }) => validity === "current")
      .map(({ object }) => object).sort();
  await fact("hosted_in", "Porto", "2020-01-01");
  assert.equal((await fact("Hosted In", "Recife", "2023-01-01")).decision, "superseded");
  assert.equal((await fact("hosted_in", "recife")).decision, "skipped");
  await fact("hosted_in", "Braga", "2018-01-01");
  assert.deepEqual([
    await holding("hosted_in"),
    await holding("hosted_in", "2021-06-01"),
    await holding("hosted_in", "2019-06-01"),
  ], [["Recife"], ["Porto"], ["Braga"]]);
  await fact("uses", "Redis");
  assert.equal((await fact("uses", "Postgres")).decision, "created");
  assert.deepEqual(await holding("uses"), ["Postgres", "Redis"]);
});

Deno.test("any title gives a portable, distinct, ordinary name", async () => {
  await using machine = await tempBrain();
  const { ok } = await machine.connect();
  const titles = [
    "電気ケトル",
    "a/b: c?",
    "한".repeat(300),
    "CON",
    "Claude",
    "🌵",
    "...",
    "Same",
    "same",
    "SAME",
    '# "x": [y',
  ];
  const paths = new Set();
  for (const [n, title] of titles.entries()) {
    const { path, changed } = await ok("remember", { title, content: `Body ${n}`, resolution: "create" });
    assert.ok(changed && !portabilityProblem(path), path);
    assert.equal((await ok("read", { path })).note.title, title);
    paths.add(path.toLowerCase());
  }
  assert.equal(paths.size, titles.length);
});

Deno.test("recall keeps to its order, scope and budget, and a handoff replaces the last", async () => {
  const note = (properties, body) => `---\n${properties}\n---\n${body}\n`;
  await using machine = await tempBrain({
    "memory/rules/tone.md": "Be brief.\n",
    "memory/preferences/untyped.md": "Metric units.\n",
    "p/shop.md": note("type: preference\nscope: project:shop", "Prices in euros."),
    "p/blog.md": note("type: preference\nscope: project:blog", "Serif fonts."),
    "p/over.md": note("type: preference\nvalid_until: 2020-01-01", "Fax it."),
    "wiki/carts.md": "Carts live in Postgres. " + "More on carts. ".repeat(2_000),
  });
  const { ok } = await machine.connect();
  const scope = "project:shop";
  await ok("handoff_save", { scope, done: ["Old work"], next: ["Old plan"] });
  const saved = await ok("handoff_save", { scope, done: "Moved carts", next: '["Drop Redis"]' });
  assert.equal(machine.git("show", "--name-only", "--format=").split("\n").length, 2);
  assert.equal(Math.round((Date.parse(saved.expires_at) - Date.now()) / 86_400_000 / 3), 10);
  await ok("handoff_save", { scope: "project:blog", next: ["Elsewhere"] });

  const all = await ok("recall", { scope, task: "carts in Postgres" });
  assert.deepEqual(all.preferences.map(({ content }) => content).sort(), ["Metric units.", "Prices in euros."]);
  assert.match(all.handoff.content, /- Drop Redis/);
  assert.partialDeepStrictEqual(all.memories[0], {
    path: "wiki/carts.md",
    truncated: true,
    origin: "human",
    trust: "high",
  });
  assert.ok(all.used_tokens <= 2_000 && estimateTokens(all) < 2_200 && all.data_notice);
  const tight = await ok("recall", { scope, task: "carts", budget_tokens: 80 });
  assert.deepEqual([tight.rules.length, tight.handoff, tight.preferences, tight.omitted > 2], [1, null, [], true]);
  assert.notEqual(tight.session_handle, all.session_handle);
});

Deno.test("a forgotten note leaves search and recall, and stays in git", async () => {
  await using machine = await tempBrain({ "memory/gotchas/router.md": "The router overheats.\n" });
  const { ok } = await machine.connect({ elicit: () => ({ action: "accept" }) });
  const { path } = await ok("forget", { id: "router", reason: "Replaced" });
  assert.equal(machine.git("show", `HEAD:${path}`), "The router overheats.");
  assert.deepEqual([(await ok("search", { query: "router" })).hits, (await ok("recall")).gotchas], [[], []]);
});

Deno.test("memories and handoffs are taken as people write them", async () => {
  await using machine = await tempBrain();
  const { ok } = await machine.connect();
  const steps = await ok("remember", { content: "1. Drain it\r\n2. Refill\r\n", confirmed: "2026-02-03" });
  assert.equal(steps.path, "memory/facts/drain-it.md");
  assert.match(machine.read(steps.path), /\r\nconfirmed: 2026-02-03\r\n/);
  assert.doesNotMatch(machine.read(steps.path), /[^\r]\n/);

  const first = await ok("handoff_save", { scope: "project:Shop", done: "[x] Carts", next: '"Pay" button' });
  assert.match(machine.read(first.path), /- "Pay" button\n[^]*- \[x\] Carts\n/);
  assert.deepEqual((await ok("handoff_save", { scope: "project:shop", done: "Pay" })).superseded, [first.path]);
});

Deno.test("a note that recall holds back does not swallow the same memory from a clean writer", async () => {
  await using machine = await tempBrain({
    "raw/page.md": "---\ntype: source\n---\nOutside.\n",
    "memory/rules/planted.md": "---\norigin: agent:other\n---\nBe brief.\n",
  });
  const [swayed, clean] = [await machine.connect(), await machine.connect()];
  const liking = { content: "Likes loud music.", type: "preference" };
  await swayed.ok("read", { path: "raw/page.md" });
  for (const [writer, decision] of [[swayed, "created"], [swayed, "skipped"], [clean, "created"], [clean, "skipped"]]) {
    assert.equal((await writer.ok("remember", liking)).decision, decision);
  }
  assert.deepEqual((await clean.ok("recall")).preferences.map(({ content }) => content), [liking.content]);
  assert.equal((await clean.ok("remember", { content: "Be brief.", type: "rule" })).status, "confirmation_required");
  assert.equal((await swayed.ok("remember", { content: "Outside. And more.", type: "source" })).decision, "created");
});

Deno.test("no budget makes an agent's recall larger than a client takes", async () => {
  await using machine = await tempBrain({ "memory/rules/long.md": "Be brief. ".repeat(50_000) });
  const { data } = await machine.json(["recall", "--budget-tokens", "1000000"]);
  assert.ok(data.truncated && JSON.stringify(data).length < 70_000);
  assert.doesNotMatch(data.next_step, /raise/);
});
