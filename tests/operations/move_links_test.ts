// Whatever is read as a link follows a move, and no new name takes a link from its note.
import assert from "node:assert/strict";
import { inProcessBrain, USER } from "../support/in_process.ts";
import { fakeToken } from "../support/machine.ts";

const ANY_FOLDER = { ".cabecao.json": '{ "noteDirs": ["."], "indexMd": false }\n' };

/** Moves, compares the files that are named, and undoes. */
async function checkMove(files: Record<string, string>, from: string, to: string, wanted: Record<string, string>) {
  await using vault = inProcessBrain({ ...ANY_FOLDER, ...files });
  const { call, machine } = vault;
  const tree = machine.git("rev-parse", "HEAD^{tree}");
  const moved = await call("move", { from, to }, USER);
  assert.equal(moved.status, "ok", JSON.stringify(moved));
  assert.deepEqual(Object.fromEntries(Object.keys(wanted).map((path) => [path, machine.read(path)])), wanted);
  assert.equal((await call("undo", {}, USER)).error, undefined);
  assert.deepEqual([machine.git("rev-parse", "HEAD^{tree}"), machine.git("status", "--porcelain")], [tree, ""]);
  return moved;
}

Deno.test("every kind of link follows a note, in its own style", async () => {
  const links = (name: string, html = name): string =>
    `+++\nsee = "[[${decodeURI(name)}]]"\n+++\n[a][k] <a href='${html}.md?x=1#y'>b</a> [c](${name}.html) ` +
    `[d](/${name}/) [e](../${name}/) [f](${name}.md?raw=1) %% [[${decodeURI(name)}]] %%\r\r!!! note\n\n` +
    `    [g](${name}.md)\n\n[k]: ${name}.md "K"\n[unused]: ./${name}.md\n\n    [code](kiln.md)\n`;
  const files = { "docs/kiln.md": "Hot.\n", "docs/a.md": links("kiln") };
  await checkMove(files, "docs/kiln.md", "docs/Jo's oven.md", { "docs/a.md": links("Jo's%20oven", "Jo%27s%20oven") });
});

Deno.test("a moved note's own links keep their files, folders and pages", async () => {
  const others = { "img/a.png": "", "img/b.png": "", ".github/ci.yml": "", "guide/index.md": "", "LICENSE": "" };
  const links = (up: string): string =>
    `<img src="${up}img/a.png" srcset="${up}img/a.png, ${up}img/b.png 2x"> [a](${up}img) [b](${up}.github/ci.yml) ` +
    `[c](${up}guide/) [d](${up}LICENSE) [e](/img/a.png) [f](gone.md) [g](#top)\n`;
  await checkMove({ ...others, "n.md": links("") }, "n.md", "x/y/", { "x/y/n.md": links("../../") });
});

Deno.test("the move of a note that already holds a secret can be undone", async () => {
  const text = (up: string): string => `[b](${up}b.md) ${token}\n`;
  const token = fakeToken();
  await checkMove({ "a.md": text(""), "b.md": "" }, "a.md", "x/", { "x/a.md": text("../") });
});

Deno.test("an agent's folder move leaves a hidden note in place, and mends its links silently", async () => {
  const settings = JSON.stringify({ noteDirs: ["."], indexMd: false, hidden: { paths: ["x/diary.md"] } });
  await using vault = inProcessBrain({ ".cabecao.json": settings, "x/diary.md": "[[x/a]]\n", "x/a.md": "A.\n" });
  const moved = await vault.call("move", { from: "x", to: "y" });
  assert.doesNotMatch(JSON.stringify(moved), /diary/);
  assert.deepEqual([moved.files_moved, vault.machine.read("x/diary.md")], [1, "[[y/a]]\n"]);
});

Deno.test("Logseq's names follow a page", async () => {
  const files = { "pages/Garden___Beds.md": "- a\n", "pages/b.md": "- [[garden/beds]] [x]([[Garden/Beds]])\n" };
  await checkMove(files, "pages/Garden___Beds.md", "pages/Yard___Plots.md", {
    "pages/b.md": "- [[Yard/Plots]] [x]([[Yard/Plots]])\n",
  });
});

Deno.test("a folder moves with its files, and what cannot move is named", async () => {
  const canvas = (folder: string): string => `{"nodes":[{"file":"${folder}/a.md"}]}`;
  const files = {
    "trips/a.md": "[b](./sub/b.md) [top](../top.md) ![](map.png)\n",
    "trips/sub/b.md": "",
    "trips/sub/why?.md": "",
    "trips/map.png": "",
    "trips/.keep": "",
    "trips/board.canvas": canvas("trips"),
    "top.md": "[[a]] [[trips/sub/b]] [all](trips/sub/) [a](trips/a.md)\n",
  };
  const moved = await checkMove(files, "trips", "old/travel", {
    "old/travel/a.md": "[b](./sub/b.md) [top](../../top.md) ![](map.png)\n",
    "old/travel/board.canvas": canvas("old/travel"),
    "top.md": "[[a]] [[old/travel/sub/b]] [all](old/travel/sub/) [a](old/travel/a.md)\n",
  });
  assert.deepEqual([moved.files_moved, moved.not_moved], [5, ["trips/.keep"]]);
});

Deno.test("history follows each file of a moved folder, however alike they are", async () => {
  await using vault = inProcessBrain({
    "wiki/a/x/n.md": "Same.\n",
    "wiki/a/y/n.md": "Same.\n",
    "wiki/a/z.md": "[t](../t.md)",
    "wiki/a/zz.md": "[u](../t.md)",
    "wiki/t.md": "",
  });
  assert.equal((await vault.call("move", { from: "wiki/a", to: "wiki/a/x" })).error.code, "invalid_path");
  await vault.call("move", { from: "wiki/a/", to: "wiki/b/c" });
  const history = await vault.brain.history();
  const [entry] = history.entries({ operations: true });
  assert.deepEqual(history.changesOf(entry).map(({ from, path }) => `${from} ${path}`).sort(), [
    "wiki/a/x/n.md wiki/b/c/x/n.md",
    "wiki/a/y/n.md wiki/b/c/y/n.md",
    "wiki/a/z.md wiki/b/c/z.md",
    "wiki/a/zz.md wiki/b/c/zz.md",
  ]);
});

Deno.test("a note or a folder takes another letter case", async () => {
  const files = { "tex/latex.md": "Type.\n", "tools.md": "[[latex]] [l](tex/latex.md)\n" };
  await checkMove(files, "tex/latex.md", "tex/LaTeX.md", { "tools.md": "[[LaTeX]] [l](tex/LaTeX.md)\n" });
  await checkMove(files, "tex", "TeX", { "TeX/latex.md": "Type.\n", "tools.md": "[[latex]] [l](TeX/latex.md)\n" });
});

Deno.test("a new note lengthens the links that it would capture, and an undo shortens them", async () => {
  const house = "[[plan]] [[plan|the plan]] [[gone]]\n";
  await using vault = inProcessBrain({ "wiki/house.md": house, "wiki/2024/house/plan.md": "", "wiki/a b.md": "" });
  const { call, machine } = vault;
  const written = await call("write_page", { path: "wiki/plan.md", content: "New." });
  assert.deepEqual([written.path, written.warnings], ["wiki/plan.md", ["links_lengthened"]]);
  assert.equal(machine.read("wiki/house.md"), house.replaceAll("[[plan", "[[wiki/2024/house/plan"));
  await call("undo");
  assert.equal(machine.read("wiki/house.md"), house);
  assert.deepEqual((await call("write_page", { path: "wiki/gone.md", content: "Back." })).paths, ["wiki/gone.md"]);
  const alike = await call("write_page", { path: "wiki/x/A_b.md", content: "Twin." });
  assert.deepEqual([alike.warnings, alike.similar_names], [["similar_name"], ["wiki/a b.md"]]);
});

Deno.test("a conflict copy keeps its links, and the reply names it", async () => {
  const copy = "a.conflicted.1721582925825.md";
  const files = { "kiln.md": "Hot.\n", "a.md": "[[kiln]]\n", [copy]: "[[kiln]]\n" };
  const moved = await checkMove(files, "kiln.md", "oven.md", { "a.md": "[[oven]]\n", [copy]: "[[kiln]]\n" });
  assert.deepEqual([moved.not_relinked, moved.warnings], [[copy], ["conflict_links_kept"]]);
});

Deno.test("a link in any TOML string can take an apostrophe", async () => {
  const note = (one, many) => `+++\nsee = ${one}\nalso = '''${many}'''\n+++\n`;
  const files = { "kiln.md": "Hot.\n", "a.md": note("'C:\\ [[kiln]]'", "[[kiln]]") };
  await checkMove(files, "kiln.md", "Ann's.md", { "a.md": note(`"C:\\\\ [[Ann's]]"`, "[[Ann's]]") });
});
