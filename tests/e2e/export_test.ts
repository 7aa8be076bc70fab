import assert from "node:assert/strict";
import { fakeToken, tempBrain } from "../support/machine.ts";
import { needs } from "../support/needs.ts";

const HOSTILE = "</script><img src=x onerror=alert(1)><!-- $& <!-- scripts -->";
const NOTES = {
  "hostile.md": `---\ntitle: "${HOSTILE}"\n---\n[[Ana]] [[Diary]] body-words\n`,
  "Ana.md": "---\ntype: entity\nuses: '[[Chá]]'\n---\n[[Chá]]\n",
  "Chá.md": "Tea.\n",
  "Porto.md": "A city.\n",
  "old.md": "---\ntype: fact\nsubject: '[[Ana]]'\npredicate: lives_in\nobject: Lisbon\nvalid_from: 2019-01-01\n---\n",
  "new.md": "---\ntype: fact\nsubject: '[[Ana]]'\npredicate: lives_in\nobject: '[[Porto]]'\nvalid_from: 2021-06-01\n" +
    "supersedes: '[[old]]'\n---\n",
  "Diary.md": "---\nPrivate: true\n---\n[[Ana]]\n",
  "Ana keeps Diary.md": "---\nsubject: '[[Ana]]'\npredicate: keeps\nobject: '[[Diary]]'\n---\n",
  "Diary two.md": "---\nprivate: true\nbroken: [\n---\n",
};
const dataOf = (page) => JSON.parse(page.match(/id="data">(.*?)<\/script>/)[1]);

Deno.test("the page is self-contained, and holds no private note, secret or body", async () => {
  await using brain = await tempBrain(NOTES);
  brain.write({ "key.md": `---\ntitle: ${fakeToken()}\n---\n` });
  const { data } = await brain.json(["export", "html"]);
  assert.deepEqual([data.path, data.withheld], [`${brain.home}/cabecao-graph.html`, { private: 3, secret: 1 }]);
  const page = Deno.readTextFileSync(data.path);
  assert.doesNotMatch(page, /Diary|ghp_|body-words|<img|https?:|unsafe-|cabecao-test-/);
  assert.match(page, /Content-Security-Policy" content="default-src 'none'; script-src 'sha256-/);
  const { notes, links } = dataOf(page);
  assert.equal(notes.find(({ path }) => path === "old.md").until, "2021-06-01");
  const fromAna = links.filter(([from]) => notes[from].title === "Ana");
  assert.deepEqual(fromAna.map(([, to, label]) => [notes[to].title, label]), [["Chá", "uses"]]);
  await brain.json(["export", "html", "--include-private"]);
  assert.equal(dataOf(Deno.readTextFileSync(data.path)).notes.length, Object.keys(NOTES).length);
});

Deno.test("an export that sync would commit names no note that git ignores", async () => {
  await using brain = await tempBrain({ "kept/Tracked.md": "[[Plans]]\n" });
  brain.write({ ".gitignore": "kept/\n", "kept/Plans.md": "[[Tracked]]\n" });
  assert.equal((await brain.json(["export", "canvas", "--folder", "."])).data.withheld.private, 1);
  const { nodes } = JSON.parse(brain.read("cabecao-graph.canvas"));
  assert.deepEqual(nodes.flatMap(({ file }) => file ?? []), ["kept/Tracked.md"]);
  assert.equal((await brain.json(["export", "canvas", "--out", "brain/.git/x.canvas"])).error.code, "unsafe_path");
  // Below a file nothing can be made, so a guard that fails here does no harm.
  const system = Deno.build.os === "windows" ? "C:/Windows/win.ini" : "/etc/passwd";
  assert.equal((await brain.json(["export", "html", "--out", `${system}/x.html`])).error.code, "unsafe_path");
});

Deno.test(
  needs("terminal", "the canvas is bounded, draws facts as arrows, and never replaces someone's work"),
  async () => {
    await using brain = await tempBrain(NOTES);
    const canvas = async (...flags) => {
      const { data, error } = await brain.json(["export", "canvas", ...flags]);
      return error?.code ?? { ...data, ...JSON.parse(Deno.readTextFileSync(data.path)) };
    };
    const { nodes, edges } = await canvas();
    const files = Object.fromEntries(nodes.map(({ id, file }) => [id, file]));
    assert.ok(nodes.every(({ x, y, width, height }) => [x, y, width, height].every(Number.isInteger)));
    assert.ok(edges.every(({ fromNode, toNode }) => files[fromNode] && files[toNode]));
    const arrow = edges.find(({ label }) => label === "lives_in");
    assert.deepEqual([files[arrow.fromNode], files[arrow.toNode]], ["Ana.md", "Porto.md"]);
    const near = await canvas("--around", "Porto", "--limit", "2");
    assert.deepEqual([near.nodes.flatMap(({ file }) => file ?? []), near.truncated], [["Porto.md", "Ana.md"], true]);

    const edited = brain.read("cabecao-graph.canvas").replace('"width": 320', '"width": 321');
    brain.write({ "cabecao-graph.canvas": edited });
    const refusals = [await canvas(), await canvas("--force"), await canvas("--out", `${brain.root}/Ana.md`)];
    assert.deepEqual(refusals, ["already_exists", "human_only", "invalid_path"]);
    assert.equal(brain.read("cabecao-graph.canvas"), edited);
    assert.equal((await brain.terminal(["export", "canvas", "--force"])).code, 0);
    Deno.renameSync(`${brain.root}/cabecao-graph.canvas`, `${brain.home}/outside.canvas`);
    Deno.symlinkSync(`${brain.home}/outside.canvas`, `${brain.root}/cabecao-graph.canvas`);
    assert.equal(await canvas(), "unsafe_path");
  },
);

Deno.test("with text, the page holds nothing of a private or ignored note, no secret and no comment", async () => {
  await using brain = await tempBrain({
    ...NOTES,
    "Dataview.md": "private:: true\nmarker\n",
    "Open.md":
      "open-words [[Diary|marker]] [marker](Diary.md) [[Plans|marker]] %% marker %% <!-- marker --> `%%kept%%`\n",
  });
  brain.write({
    ".gitignore": "Plans.md\n",
    "Plans.md": "marker\n",
    "Key.md": `key-words ${fakeToken()}\n`,
    "Aka.md": `---\naliases: [${fakeToken(8)}]\n---\n`,
  });
  const { data } = await brain.json(["export", "html", "--with-text"]);
  assert.deepEqual([data.texts_withheld, data.withheld.secret], [1, 1]);
  const notes = () => JSON.stringify(dataOf(Deno.readTextFileSync(data.path)));
  assert.match(notes(), /open-words.*%%kept%%/);
  assert.doesNotMatch(notes(), /marker|Diary|Dataview|Plans|ghp_/);
  await brain.json(["export", "html", "--with-text", "--include-private"]);
  assert.match(notes(), /key-words \[redacted:github-token/);
  assert.doesNotMatch(notes(), /ghp_/);
});
