import assert from "node:assert/strict";
import { parse } from "yaml";
import { lay, snapshot, tempBrain } from "../support/machine.ts";
import { needs } from "../support/needs.ts";

const setup = (brain, ...flags) => brain.json(["obsidian", "setup", ...flags]);
const actions = ({ data }) => Object.fromEntries(data.files.map(({ path, action }) => [path, action]));
const GRAPH = ".obsidian/graph.json";
const TYPES = ".obsidian/types.json";

Deno.test("setup is idempotent, and --remove leaves no trace", async () => {
  await using brain = await tempBrain();
  const before = brain.state();
  assert.equal(actions(await setup(brain, "--dry-run"))[GRAPH], "added");
  assert.deepEqual(brain.state(), before);
  await setup(brain);
  assert.ok(JSON.parse(brain.read(GRAPH)).colorGroups.every(({ color }) => Number.isInteger(color.rgb)));
  assert.equal(JSON.parse(brain.read(TYPES)).types.valid_until, "date");
  assert.equal(parse(brain.read("dashboards/agent-memory.base")).views[0].type, "table");
  const clipper = JSON.parse(brain.read("templates/cabecao-web-clipper.json"));
  assert.equal(clipper.properties.find(({ name }) => name === "trust").value, "low");
  assert.equal((await setup(brain)).data.changed, false);
  await setup(brain, "--remove");
  assert.deepEqual(brain.state(), before);
  assert.throws(() => Deno.statSync(`${brain.root}/dashboards`), Deno.errors.NotFound);
});

Deno.test("the user's values stay, from before setup and from after it", async () => {
  const own = { query: "tag:#tea", color: { a: 1, rgb: 1 } };
  await using brain = await tempBrain({
    "Templates/Day.md": "A\n",
    "dashboards/agent-memory.base": "views: []\n",
    [GRAPH]: JSON.stringify({ scale: 2, colorGroups: [own] }),
    [TYPES]: JSON.stringify({ types: { Created: "datetime", updated: "date" } }),
  });
  const first = actions(await setup(brain));
  assert.deepEqual([first["dashboards/agent-memory.base"], first["Templates/cabecao-web-clipper.json"]], [
    "kept",
    "added",
  ]);
  const graph = JSON.parse(brain.read(GRAPH));
  graph.colorGroups[2].color.rgb = 7;
  brain.write({
    [GRAPH]: JSON.stringify(graph, null, 2),
    [TYPES]: brain.read(TYPES).replace(/"trust": ?"text"/, '"trust":"multitext"'),
    "dashboards/agent-changes.base": "views: []\n",
  });
  await setup(brain, "--remove");
  assert.deepEqual(JSON.parse(brain.read(GRAPH)), { scale: 2, colorGroups: [own, graph.colorGroups[2]] });
  assert.deepEqual(JSON.parse(brain.read(TYPES)).types, { Created: "datetime", updated: "date", trust: "multitext" });
  assert.deepEqual(Object.keys(snapshot(`${brain.root}/dashboards`)).sort(), [
    "agent-changes.base",
    "agent-memory.base",
  ]);
});

Deno.test(needs("symlinks", "a file that does not parse and a symbolic link are named and left alone"), async () => {
  await using brain = await tempBrain({ "a.md": "A\n", [GRAPH]: '{"colorGroups": [' });
  const outside = `${brain.home}/outside`;
  lay(outside, { "types.json": "{}" });
  Deno.symlinkSync(`${outside}/types.json`, `${brain.root}/${TYPES}`);
  Deno.symlinkSync(outside, `${brain.root}/dashboards`);
  const result = await setup(brain);
  assert.deepEqual([result.code, Object.values(actions(result))], [1, [...Array(5).fill("skipped"), "added"]]);
  assert.equal(brain.read(GRAPH), '{"colorGroups": [');
  Deno.removeSync(`${brain.root}/.obsidian`, { recursive: true });
  Deno.symlinkSync(outside, `${brain.root}/.obsidian`);
  assert.equal((await setup(brain)).error.code, "unsafe_path");
  assert.deepEqual(snapshot(outside), { "types.json": "7b7d" });
  await brain.run(["pause"]);
  assert.equal((await setup(brain)).error.code, "paused");
});
