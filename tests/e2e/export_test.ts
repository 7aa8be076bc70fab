import assert from "node:assert/strict";
import { findProgram } from "../../cli/launcher/machine.ts";
import { fakeToken, lay, tempBrain } from "../support/machine.ts";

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
  const system = Deno.build.os === "windows" ? "C:/Windows" : "/etc";
  assert.equal((await brain.json(["export", "html", "--out", `${system}/x.html`])).error.code, "unsafe_path");
});

Deno.test("the canvas is bounded, draws facts as arrows, and never replaces someone's work", async () => {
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
});

const chromium = findProgram("chromium", Deno.env.toObject());

Deno.test("in a browser, search and slider work and a hostile title stays text", { ignore: !chromium }, async () => {
  await using brain = await tempBrain(NOTES);
  const { data } = await brain.json(["export", "html"]);
  // The page's own policy would stop a script added to it, so a frame around it plays the reader.
  lay(brain.home, {
    "reader.html": `<iframe src="${data.path}" width="1200" height="800"></iframe><script>onload = () => {
      const page = frames[0].document;
      const enter = (id, value) => Object.assign(page.getElementById(id), { value }).dispatchEvent(new Event("input"));
      const texts = (selector) => [...page.querySelectorAll(selector)].map((node) => node.textContent);
      const seen = ["CHA", "onerror"].map((query) => (enter("search", query), texts("#lists span")));
      for (const step of [0, 1, 2]) enter("slider", step), seen.push(texts("#validity")[0]);
      document.title = encodeURIComponent(JSON.stringify([...seen, page.images.length]));
    }</script>`,
  });
  const flags =
    "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update " +
    `disable-sync allow-file-access-from-files dump-dom${Deno.uid() === 0 ? " no-sandbox" : ""}`;
  const args = [...flags.split(" ").map((flag) => `--${flag}`), `--user-data-dir=${brain.home}/browser`, "reader.html"];
  const { stdout } = await brain.run(args, { program: chromium });
  assert.deepEqual(JSON.parse(decodeURIComponent(stdout.match(/<title>(.*?)</)[1])), [
    ["Chá"],
    [HOSTILE],
    "4 current · 0 expired · 2 not yet valid",
    "5 current · 0 expired · 1 not yet valid",
    "5 current · 1 expired · 0 not yet valid",
    0,
  ]);
});
