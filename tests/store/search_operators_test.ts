import * as fc from "fast-check";
import assert from "node:assert/strict";
import { indexed } from "../support/index.ts";

const VAULT = {
  "recipes/dal.md": "---\ntags: [recipe/indian]\nrating: 9\nstatus: done\n---\nRed lentils with cumin.\n",
  "recipes/soup.md": "---\ntags: [recipe]\nrating: 10\nstatus: draft\n---\nA soup of lentils.\n\n- [ ] buy leeks\n",
  "garden/Lentil bed.md": "---\nrating: 2\n---\nLentils want sun. #plant\n\n- [x] buy seeds\n- [/] dig\n",
  "code/race.md": "Run go test -race before a release. See file:///tmp/out and [pid:12].\n",
};
const [DAL, SOUP, BED, RACE] = Object.keys(VAULT);

Deno.test("each of Obsidian's operators keeps the notes that it names", async () => {
  using vault = await indexed(VAULT);
  const cases = {
    "tag:recipe": [DAL, SOUP],
    "TAG:#Recipe/Indian": [DAL],
    "tag:plant": [BED],
    "tag:recipe lentils -soup": [DAL],
    "lentils -tag:recipe": [BED],
    "tag:plant OR tag:recipe/indian": [DAL, BED],
    "tag:recipe (cumin OR sun)": [DAL],
    "path:garden": [BED],
    'file:"lentil bed"': [BED],
    "file:recipes": [],
    "[status:draft]": [SOUP],
    "[status:draft OR done]": [DAL, SOUP],
    "[rating:>=9]": [DAL, SOUP],
    "[rating:1]": [],
    "path:recipes -[status:done]": [SOUP],
    "task:buy": [SOUP, BED],
    "task-todo:buy": [SOUP],
    "task-todo:dig": [BED],
    "task-done:": [BED],
  };
  for (const [query, wanted] of Object.entries(cases)) {
    assert.deepEqual(vault.paths(query).sort(), wanted.toSorted(), query);
  }
});

Deno.test("pasted text stays text, and literal turns the operators off", async () => {
  using vault = await indexed(VAULT);
  const pasted = [
    "go test -race",
    "race OR condition",
    "file:///tmp/out",
    "https://example.com/tag:recipe -race",
    "[pid:12] -race",
    "Error: path: missing -race",
    "TypeError\n  at file:main.ts:3 -race",
    "[[a:b]] [status:draft](link) -race",
  ];
  for (const query of pasted) {
    assert.equal(vault.ask(query).operators, undefined, query);
    assert.ok(vault.paths(query).includes(RACE), query);
  }
  assert.equal(vault.ask("tag:plant -race", { literal: true }).operators, undefined);
  assert.ok(vault.paths("tag:plant -race", { literal: true }).includes(RACE));
});

Deno.test("the result says how the query was read, and which name no note has", async () => {
  using vault = await indexed(VAULT);
  const { operators, words } = vault.ask("lentils tag:recipe -soup");
  assert.deepEqual([operators, words], ["tag:recipe AND NOT soup", "lentils"]);
  assert.deepEqual(vault.ask("tag:recpie").unknownNames, ['No note has the tag "recpie". Did you mean "recipe"?']);
  assert.deepEqual(vault.ask("[ratng:9]").unknownNames, ['No note has the property "ratng". Did you mean "rating"?']);
  assert.deepEqual(vault.ask("tag:recipe").unknownNames, []);
  assert.deepEqual(vault.ask("path:gardn").unknownNames, ['No note has a path with "gardn". Did you mean "garden"?']);
  assert.deepEqual(vault.ask("file:garden").unknownNames, ['No note has a file name with "garden".']);
  assert.match(vault.ask("file:lentl").unknownNames[0], /file name with "lentl"\. Did you mean "Lentil bed"\?$/);
  assert.deepEqual(vault.ask("path:garden file:soup").unknownNames, []);
});

Deno.test("the name of a low-trust note is not offered as the likely one", async () => {
  using vault = await indexed({ "raw/walrus.md": "Outside text." });
  assert.deepEqual(vault.ask("file:walros").unknownNames, ['No note has a file name with "walros".']);
});

Deno.test("a note with no body is quoted by its properties, without its provenance", async () => {
  const yaml = 'author: ["[[Lem]]"]\nyear: 1961\ncover:\ninfluenced_by: ["[[raw/Outside]]"]';
  using vault = await indexed({ "Solaris.md": `---\n${yaml}\n---\n\n` });
  assert.equal(vault.ask("lem").hits[0].snippet, "author: [[Lem]]; year: 1961");
  vault.write("Fiasco.md", `---\nsummary: ${"Long words. ".repeat(40)}\ntranslator: Kandel\n---\n`);
  await vault.index.refresh();
  assert.match(vault.ask("kandel").hits[0].snippet, /translator: Kandel$/);
});

const TAGS = ["red", "green", "blue"];
/** One note for each subset of the tags. */
const SUBSETS = Array.from({ length: 8 }, (_, bits) => TAGS.filter((_, at) => bits >> at & 1));

/** A typed query, with a function that says whether a note of these tags passes it. */
const { expression } = fc.letrec((tie) => {
  const joined = (word, method) =>
    fc.array(tie("expression"), { minLength: 2, maxLength: 3 }).map((items) => ({
      text: `(${items.map(({ text }) => text).join(word)})`,
      passes: (tags) => items[method](({ passes }) => passes(tags)),
    }));
  const tag = fc.constantFrom(...TAGS).map((name) => ({ text: `tag:${name}`, passes: (tags) => tags.includes(name) }));
  const not = tie("expression").map(({ text, passes }) => ({ text: `-(${text})`, passes: (tags) => !passes(tags) }));
  return { expression: fc.oneof({ maxDepth: 3 }, tag, not, joined(" ", "every"), joined(" OR ", "some")) };
});

Deno.test("any nesting of AND, OR and NOT keeps the notes that logic says", async () => {
  using vault = await indexed(
    Object.fromEntries(SUBSETS.map((tags, n) => [`${n}.md`, `---\ntags: [${tags}]\n---\nA\n`])),
  );
  const holds = ({ text, passes }) => {
    const wanted = SUBSETS.flatMap((tags, n) => passes(tags) ? `${n}.md` : []);
    assert.deepEqual(vault.paths(text).sort(), wanted, text);
  };
  fc.assert(fc.property(expression, holds), { seed: 19, numRuns: 300 });
});

Deno.test("no mix of operators and punctuation makes a search fail", async () => {
  using vault = await indexed(VAULT);
  const pieces = ["tag:", "path:", "task-todo:", "[rating:", "OR", "lentils", ">=", ..."-()[]\"'%_\\:* \u0000"];
  const queries = fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 14 }).map((all) => all.join(""));
  const holds = (query) => vault.paths(query).every((path) => path in VAULT);
  fc.assert(fc.property(queries, holds), { seed: 19, numRuns: 1_500 });
});
