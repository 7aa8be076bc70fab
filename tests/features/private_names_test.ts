// The forms in which another note can give away a private one's name, to ask or to an export.
import assert from "node:assert/strict";
import { showContext } from "../../core/features/ask/mod.ts";
import { readGraph } from "../../core/features/export/graph.ts";
import { AGENT, askingBrain } from "../support/ask.ts";
import { inProcessBrain } from "../support/in_process.ts";

const PRIVATE = "---\nprivate: true\n---\nText.\n";

Deno.test("ask masks a private name in any spelling, and the label of any kind of link to the note", async () => {
  const filler = "Nothing of note here.\n\n".repeat(400);
  const forms = [
    "ProjectHeron, #projectheron and myProjectHeronPlan",
    "Blue Heron and blue-heron-2",
    "Heronalias, Second Heron",
    "[a heron label][ref], [heron collapsed][] and [heron shortcut]",
    '<a class="x" href="n1.md">a heron <b>label</b></a> <img alt="heron picture" src=n1.md>',
  ];
  const definitions = '[REF]: n1.md "a heron title"\n[heron collapsed]: <n1.md>\n[heron shortcut]:\n  n1.md\n';
  await using it = await askingBrain({
    "Project Heron.md": PRIVATE,
    "BlueHeron.md": PRIVATE,
    "n1.md": "---\nprivate: true\nalias: Heronalias, Second Heron\n---\nText.\n",
    "open.md": "Open.\n",
    "far.md": `Lighthouse: ${forms.join("\n")} [kept label][open]\n\n${filler}${definitions}[open]: open.md\n`,
    "near.md": `Lighthouse.\n\n${definitions}`,
  });
  const { prompt, notes } = await showContext({ question: "lighthouse", limit: 5 }, { brain: it.brain, caller: AGENT });
  assert.equal(notes.length, 2);
  assert.doesNotMatch(prompt, /heron/i);
  assert.match(prompt, /kept label/);
});

Deno.test("neither ask nor an export names a private note outside the note folders, nor an encrypted one", async () => {
  const fact = (subject) =>
    `---\ntitle: ${subject} costs 80\nsubject: "${subject}"\npredicate: costs\nobject: "80"\n---\n${subject} costs 80.\n`;
  await using it = inProcessBrain({
    ".gitattributes": "wiki/secret/** filter=cipher\n",
    "diary/Heron Clinic.md": "---\nprivate: true\naliases: [Heron Ward]\n---\nText.\n",
    "memory/facts/a.md": fact("Heron Clinic"),
    "memory/facts/b.md": fact("Heron Ward"),
    "memory/facts/c.md": fact("Tea"),
    "memory/gotchas/g.md":
      "---\ntitle: See [the heron\n---\nSee [the heron bill][1].\n\n[1]: /diary/Heron%20Clinic.md\n",
    "raw/copy.md": "---\ntitle: Heron Clinic bill\n---\nText.\n",
    "wiki/heron-dataview.md": "private:: true\n",
    "wiki/secret/heron-letter.md": "Text.\n",
  });
  const { notes } = await readGraph(it.brain, { includePrivate: false }, () => {});
  assert.deepEqual(notes.map(({ path }) => path), ["memory/facts/c.md"]);

  it.brain.host.launcher.llm = { consent: () => Promise.resolve(undefined) };
  const { prompt } = await showContext({ question: "costs", limit: 5 }, { brain: it.brain, caller: AGENT });
  assert.match(prompt, /Tea costs/);
  assert.doesNotMatch(prompt, /heron/i);
});
