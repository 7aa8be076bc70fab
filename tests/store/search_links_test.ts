import assert from "node:assert/strict";
import { indexed } from "../support/index.ts";

const FILLERS = Object.fromEntries(Array.from({ length: 12 }, (_, n) => [`filler-${n}.md`, `Weather report ${n}.\n`]));
const VAULT = {
  ...FILLERS,
  "Harbour Choir.md": "It rehearses at [[Old Chapel]].\n\nIt is conducted by [[Ines Prado|Ines]].\n",
  "Old Chapel.md": "Stone, and cold.\n",
  "Ines Prado.md": "Born in Faro.\n",
  "Tom Reed.md": '---\nsings_in: "[[Harbour Choir]]"\n---\nA tenor.\n',
  "Town Band.md": "Rarely rehearses.\n",
};

function bestBesides(vault, query, named) {
  return vault.ask(query).hits.find(({ row }) => row.path !== named);
}

Deno.test("a question that names a note finds the linked note that the words around the link point to", async () => {
  using vault = await indexed(VAULT);
  const answer = (query) => bestBesides(vault, query, "Harbour Choir.md");
  assert.equal(answer("where does the Harbour Choir rehearse").row.path, "Old Chapel.md");
  const { row, link } = answer("who conducts the harbour choir?");
  assert.deepEqual([row.path, link.path, link.direction], ["Ines Prado.md", "Harbour Choir.md", "out"]);
  assert.match(link.text, /conducted by/);
});

Deno.test("a typed relation counts as the words around its link", async () => {
  using vault = await indexed(VAULT);
  const { row, link } = bestBesides(vault, "who sings in the Harbour Choir", "Harbour Choir.md");
  assert.deepEqual([row.path, link.relation, link.direction], ["Tom Reed.md", "sings_in", "in"]);
});

Deno.test("links bring no note for a bare name, past a filter or past a phrase", async () => {
  using vault = await indexed(VAULT);
  assert.deepEqual(vault.paths("Harbour Choir"), ["Harbour Choir.md", "Tom Reed.md"]);
  assert.ok(!vault.paths("who conducts the Harbour Choir -file:Ines").includes("Ines Prado.md"));
  assert.deepEqual(vault.paths('Harbour Choir "conducted by"'), ["Harbour Choir.md"]);
  assert.deepEqual(vault.paths("who conducts the Harbour Choir", { tags: ["none"] }), []);
});
