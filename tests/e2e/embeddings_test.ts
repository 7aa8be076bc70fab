import assert from "node:assert/strict";
import { namesIn } from "../../core/base/files.ts";
import { lay, tempBrain } from "../support/machine.ts";
import { needs } from "../support/needs.ts";
import { asUser, tinyModel } from "../support/tiny_model.ts";

const NOTES = {
  "garage.md": "The automobile stalled on the hill.\n",
  "kitchen.md": "Flour is on the top rack.\n\n## Afterwards\n\nShelve each loaf in linen.\n",
  "health.md": "---\ntags: [family]\n---\nThe physician moved the appointment.\n",
  "old.md": "---\nvalid_until: 2001-01-01\n---\nThe sedan stalled.\n",
  "tickets.md": "ERR_4412 shows at checkout, among much else that we noted down on that long day.\n",
};
const paths = ({ hits }) => hits.map(({ path }) => path);
const models = (machine) => `${machine.env.CABECAO_CACHE_DIR}/models`;

async function brainWithCache(files) {
  const machine = await tempBrain(files);
  machine.env.CABECAO_CACHE_DIR = `${machine.home}/cache`;
  return machine;
}

Deno.test(needs("terminal", "search by meaning, from on to off"), async (t) => {
  await using machine = await brainWithCache(NOTES);
  const folder = tinyModel(`${machine.home}/tiny`);
  const server = await machine.connect();
  const search = (query, rest) => server.ok("search", { query, ...rest });

  await t.step("it is off until the user turns it on", async () => {
    for (
      const args of [["embeddings", "on", folder], ["embeddings", "switch", folder], ["embeddings", "off"], ["compact"]]
    ) {
      assert.equal((await machine.json(args)).error.code, "human_only");
    }
    assert.deepEqual(paths(await search("vehicle trouble")), []);
    assert.deepEqual(namesIn(`${machine.root}/.cabecao`).filter((name) => name.includes("vector")), []);
  });

  await t.step("a running server finds paraphrases once it is on", async () => {
    const { data } = await asUser(machine, ["embeddings", "on", folder]);
    assert.deepEqual([data.passages, data.embedded, data.pending], [6, 6, 0]);
    assert.equal(machine.git("status", "--porcelain"), "");
    const found = await search("vehicle trouble");
    assert.deepEqual(found.hits.map(({ path, validity }) => [path, validity]), [["garage.md", "current"], [
      "old.md",
      "expired",
    ]]);
    assert.equal(found.notice, undefined);
    const [hit] = (await search("preserve baguette")).hits;
    assert.deepEqual([hit.heading_path, hit.snippet], [["Afterwards"], "Shelve each loaf in linen."]);
  });

  await t.step("filters, phrases and identifiers still hold", async () => {
    assert.deepEqual(paths(await search("vehicle medic", { tags: ["family"] })), ["health.md"]);
    assert.deepEqual(paths(await search('vehicle trouble "top rack"')), ["kitchen.md"]);
    assert.equal(paths(await search("ERR_4412 vehicle trouble"))[0], "tickets.md");
    assert.deepEqual(paths(await search("qqq zzz")), []);
  });

  await t.step("eval measures the same search", async () => {
    lay(machine.home, { "queries.jsonl": '{"query": "medic", "expected": ["health.md"]}' });
    assert.equal((await machine.json(["eval", "queries.jsonl"])).data.ndcg_at_10, 1);
  });

  await t.step("an edit shows in the very next search", async () => {
    machine.write({ "garage.md": "The ferry is late.\n" });
    assert.deepEqual(paths(await search("ship")), ["garage.md"]);
    Deno.removeSync(`${machine.root}/garage.md`);
    assert.deepEqual(paths(await search("ship")), []);
  });

  await t.step("remember offers a reworded memory as a duplicate, and recall finds it", async () => {
    const first = await server.ok("remember", { content: "Store sourdough." });
    const again = await server.ok("remember", { content: "Preserve baguette." });
    assert.deepEqual([again.decision, again.candidates.map(({ path }) => path)], ["needs_resolution", [first.path]]);
    assert.equal((await server.ok("remember", { content: "Tune the fiddle." })).decision, "created");
    assert.deepEqual((await server.ok("recall", { task: "violin" })).memories.map(({ content }) => content), [
      "Tune the fiddle.",
    ]);
  });

  await t.step("a large backlog holds up no search, and a server works through it", async () => {
    machine.write(Object.fromEntries(Array.from({ length: 40 }, (_, n) => [`bills/${n}.md`, `Invoice number ${n}.`])));
    const first = await search("the invoice");
    assert.equal(first.hits.length, 10);
    assert.match(first.notice, /^40 passages can be found only by keywords/);
    while ((await search("sql")).notice) await new Promise((resume) => setTimeout(resume, 50));
    assert.equal((await asUser(machine, ["embeddings", "on"])).data.embedded, 0);
  });

  await t.step("deleting the state folder under a server loses nothing", async () => {
    Deno.removeSync(`${machine.root}/.cabecao`, { recursive: true });
    while ((await search("medic")).notice) await new Promise((resume) => setTimeout(resume, 50));
    assert.deepEqual(paths(await search("medic")), ["health.md"]);
  });

  await t.step("a damaged or missing model leaves keywords, and says so", async () => {
    lay(`${models(machine)}/${namesIn(models(machine))[0]}`, { "model.onnx": "damaged" });
    assert.equal((await machine.json(["embeddings", "status"])).data.installed, false);
    const damaged = (await machine.json(["search", "physician"])).data;
    assert.deepEqual(paths(damaged), ["health.md"]);
    assert.match(damaged.notice, /keywords only.*model\.onnx has changed/);
    Deno.removeSync(models(machine), { recursive: true });
    assert.match((await machine.json(["search", "physician"])).data.notice, /keywords only.*missing/);
  });

  await t.step("off, and undo passes over the setting", async () => {
    await asUser(machine, ["embeddings", "off"]);
    const found = await search("medic");
    assert.deepEqual([paths(found), found.notice], [[], undefined]);
    assert.match((await server.ok("undo")).undone[0].summary, /fiddle/);
  });
});

Deno.test(needs("terminal", "a broken download or model installs nothing and changes nothing"), async () => {
  await using machine = await brainWithCache(NOTES);
  const asked = [];
  await using hub = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, (request) => {
    asked.push(new URL(request.url).pathname);
    return new Response("not the tokenizer");
  });
  const before = machine.state();
  const env = { HF_ENDPOINT: `http://127.0.0.1:${hub.addr.port}/mirror/` };
  const { error } = await asUser(machine, ["embeddings", "on", "Xenova/all-MiniLM-L6-v2"], { env });
  assert.match(error.message, /cut short.*Nothing was installed/);
  assert.match(asked.join(), /^\/mirror\/Xenova\/all-MiniLM-L6-v2\/resolve\/[0-9a-f]{40}\/tokenizer\.json$/);
  assert.match(machine.read(".cabecao/audit.jsonl"), /"host":"127\.0\.0\.1:\d+","method":"GET","status":200/);

  lay(tinyModel(`${machine.home}/broken`), { "model.onnx": "not a model" });
  assert.match((await asUser(machine, ["embeddings", "on", "broken"], { env })).error.message, /Nothing was installed/);
  assert.equal((await asUser(machine, ["embeddings", "on", "no/such-model"], { env })).error.code, "not_found");
  assert.deepEqual([namesIn(models(machine)), machine.state()], [[], before]);
});
