import * as fc from "fast-check";
import assert from "node:assert/strict";
import { parse } from "yaml";
import { COLOUR_GROUPS, PROPERTY_TYPES } from "../../core/setup/obsidian/_collections.ts";
import { withEntries, withoutEntries } from "../../core/setup/obsidian/_settings.ts";
import { colourGroups, propertyTypes } from "../../core/setup/obsidian/_wanted.ts";
import { lay, snapshot, tempBrain } from "../support/machine.ts";

const setup = (brain, ...flags) => brain.json(["obsidian", "setup", ...flags]);
const actions = ({ data }) => Object.fromEntries(data.files.map(({ path, action }) => [path, action]));
const [GRAPH, TYPES] = [".obsidian/graph.json", ".obsidian/types.json"];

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

Deno.test("a file that does not parse and a symbolic link are named and left alone", async () => {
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

Deno.test("adding and then removing gives back every byte of a settings file", () => {
  const name = fc.constantFrom("created", "Trust", "mine", "path:raw/", "é");
  const settings = fc.record({
    colorGroups: fc.array(fc.record({ query: name }), { maxLength: 3 }),
    types: fc.dictionary(name, fc.constantFrom("date", "text")),
    scale: fc.integer(),
  }, { requiredKeys: [] });
  const form = [fc.constantFrom(0, 2, "\t"), fc.constantFrom("\n", "\r\n"), fc.constantFrom("", "\ufeff")];
  const wanted = [[COLOUR_GROUPS, colourGroups()], [PROPERTY_TYPES, propertyTypes({ relations: [] })]];
  fc.assert(
    fc.property(settings, ...form, (value, indent, ending, bom) => {
      const before = bom + `${JSON.stringify(value, null, indent)}\n`.replaceAll("\n", ending);
      for (const [collection, entries] of wanted) {
        const { text, ours, count } = withEntries(collection, before, entries);
        const size = (json) => Object.keys(JSON.parse(json.trim())[collection.key] ?? []).length;
        assert.equal(size(text), size(before) + count);
        assert.equal(withoutEntries(collection, text, ours).text, before);
      }
    }),
    { seed: 1, numRuns: 60 },
  );
});
