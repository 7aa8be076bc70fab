import assert from "node:assert/strict";
import { estimateTokens } from "../../core/base/token_budget.ts";
import { managed } from "../support/index.ts";
import { tempBrain } from "../support/machine.ts";
import { needs } from "../support/needs.ts";
import { transcript } from "../support/transcript.ts";

const pathsOf = (notes) => notes.map(({ path }) => path);
const fact = (object, more) => managed({ type: "fact", subject: "[[shop]]", predicate: "hosted_on", object, ...more });

const FILES = {
  "wiki/shop.md": managed(
    { type: "entity", title: "Web shop", uses: ["[[queue]]"], status: "Live" },
    "## Stack\nOrders, see [[billing]]. Talks to the warehouse.",
  ),
  "wiki/queue.md": "Depends on [[broker]].\n\n- [ ] size it\n",
  "wiki/broker.md": "",
  "wiki/billing.md": "#money",
  "wiki/warehouse.md": "",
  "wiki/rack.md": "",
  "diary.md": "The web shop was slow today.",
  "facts/old.md": fact("[[rack]]", { valid_from: "2020-01-01" }),
  "facts/new.md": fact("a rented server", { valid_from: "2024-01-01", supersedes: "[[old]]" }),
};

Deno.test("search, list, graph and facts through a server", async (t) => {
  await using machine = await tempBrain(FILES);
  const { ok, call } = await machine.connect();

  await t.step("search gives hits, related notes and its correction", async () => {
    const { hits, related, corrections, notice } = await ok("search", { query: "odrers" });
    assert.deepEqual([hits[0].path, hits[0].heading_path, hits[0].trust], ["wiki/shop.md", ["Stack"], "high"]);
    assert.match(hits[0].snippet, /^Orders/);
    assert.deepEqual(pathsOf(related), ["wiki/queue.md", "wiki/billing.md", "facts/new.md"]);
    assert.deepEqual([corrections, notice], [[{ from: "odrers", to: "orders" }], 'Corrected "odrers" to "orders".']);
  });

  await t.step("a folder goes through the path check", async () => {
    for (const folder of ["../x", "/etc", ".git"]) {
      assert.equal((await call("list", { folder })).error.code, "unsafe_path");
      assert.equal((await call("search", { query: "x", folder })).error.code, "unsafe_path");
    }
  });

  await t.step("list filters and pages", async () => {
    assert.deepEqual(pathsOf((await ok("list", { where: { status: "live" } })).notes), ["wiki/shop.md"]);
    assert.deepEqual(pathsOf((await ok("list", { open_tasks: true })).notes), ["wiki/queue.md"]);
    assert.deepEqual(pathsOf((await ok("list", { tags: ["money"], folder: "wiki/" })).notes), ["wiki/billing.md"]);
    const first = await ok("list", { limit: 5 });
    const rest = await ok("list", { offset: first.next_offset });
    assert.deepEqual([first.total, first.truncated, rest.truncated], [9, true, false]);
    assert.deepEqual(pathsOf([...first.notes, ...rest.notes]).sort(), Object.keys(FILES).sort());
  });

  await t.step("graph shows every kind of edge", async () => {
    const edges = async (input) =>
      (await ok("graph", input)).neighbors.map((edge) =>
        `${edge.direction} ${edge.relation} ${edge.path} ${edge.validity}`
      );
    assert.deepEqual(await edges({ node: "Web shop" }), [
      "out uses wiki/queue.md current",
      "in fact facts/new.md current",
      "out wikilink wiki/billing.md current",
      "out mention wiki/warehouse.md current",
      "in mention diary.md current",
      "out hosted_on wiki/rack.md expired",
      "in fact facts/old.md expired",
    ]);
    assert.deepEqual(await edges({ node: "shop", relation_types: ["hosted_on"], as_of: "2021-05-05" }), [
      "out hosted_on wiki/rack.md current",
    ]);
    assert.deepEqual(await edges({ node: "old", relation_types: ["supersession"] }), [
      "in supersedes facts/new.md current",
    ]);
    const far = (await ok("graph", { node: "shop", depth: 2 })).neighbors.filter(({ depth }) => depth === 2);
    assert.deepEqual(far.map(({ path, via }) => [path, via]), [["wiki/broker.md", "wiki/queue.md"]]);
  });

  await t.step("facts keeps expired ones, last", async () => {
    const { facts } = await ok("facts", { subject: "web shop" });
    assert.deepEqual(facts.map(({ path, validity, valid_until }) => [path, validity, valid_until]), [
      ["facts/new.md", "current", null],
      ["facts/old.md", "expired", "2024-01-01"],
    ]);
    for (const { chain } of facts) assert.deepEqual(chain, ["facts/old.md", "facts/new.md"]);
    assert.equal((await ok("facts", { predicate: "hosted_on", as_of: "2023-12-31" })).facts[0].object, "[[rack]]");
    assert.deepEqual(pathsOf((await ok("facts", { object: "A Rented Server" })).facts), ["facts/new.md"]);
  });

  await t.step("replies stay bounded, and say how to go on", async () => {
    const text = `---\ntitle: ${"long ".repeat(2000)}\n---\n[[shop]] ${"parcel ".repeat(99)}`;
    machine.write(Object.fromEntries(Array.from({ length: 300 }, (_, n) => [`wiki/bulk/${n}.md`, text])));
    for (const [tool, input] of [["search", { query: "parcel" }], ["list", {}], ["graph", { node: "shop" }]]) {
      const reply = await ok(tool, { ...input, limit: 5000 });
      assert.ok(reply.truncated && reply.next_step && estimateTokens(reply) < 8000, tool);
    }
    assert.ok(estimateTokens(await ok("search", { query: "parcel", budget_tokens: 600 })) <= 600);
    assert.equal((await ok("search", { query: "parcel", limit: 5000, budget_tokens: 99_000 })).hits.length, 100);
  });
});

Deno.test("reindex and eval", async () => {
  await using machine = await tempBrain(FILES);
  for (const flags of [["--full"], ["--full"], []]) {
    assert.equal((await machine.json(["reindex", ...flags])).data.notes, 9);
  }
  const evaluate = (lines) => {
    Deno.writeTextFileSync(`${machine.home}/q.jsonl`, lines);
    return machine.json(["eval", "q.jsonl"]);
  };
  const { data } = await evaluate(
    '\ufeff{"query":"orders","expected":["wiki/shop.md"]}\r\n\r\n{"query":"slow","expected":"gone.md"}',
  );
  assert.deepEqual([data.queries, data.ndcg_at_10, data.missed, data.unknown_paths], [2, 0.5, ["slow"], ["gone.md"]]);
  assert.match(
    (await evaluate('{"query":"a","expected":["a.md"]}\n{"query":"b"}')).error.message,
    /^Line 2 .*expected/,
  );
  assert.equal((await machine.json(["eval", "none.jsonl"])).error.code, "not_found");
});

Deno.test(needs("terminal", "--where takes each sign, with or without spaces round it"), async () => {
  await using machine = await tempBrain({ "a.md": managed({ rating: 7 }), "b.md": managed({ rating: 10 }) });
  await transcript(
    machine,
    `
    $ cabecao list --where 'rating = 7' --properties rating
    note  rating
    a.md  7
    $ cabecao list --where 'rating != 7' --where 'rating>6' --where 'rating<=10' --where rating~1 --properties rating
    note  rating
    b.md  10
  `,
  );
});
