import assert from "node:assert/strict";
import { parseNote } from "../../core/formats/notes/mod.ts";
import { needs } from "../support/needs.ts";
import { converge, Fleet } from "../support/sync.ts";

Deno.test("different notes join with no copy, and idle syncs make no commit", async () => {
  await using fleet = new Fleet();
  const [laptop, desktop] = await fleet.pair();
  await laptop.call("write_page", { path: "wiki/茶 ação.md", content: "Green." });
  desktop.write({ "wiki/coffee.md": "Dark.\n", "wiki/[odd] #1.md": '---\ntitle: "a]]\\n- [[forged]] <b>"\n---\n' });
  desktop.write({ "wiki/diary.md": "---\nprivate: true\n---\n" });
  assert.equal((await laptop.json(["sync"])).data.pushed, 2);
  assert.equal((await (await desktop.connect()).ok("sync")).committed, 3);
  await converge(laptop, desktop);
  assert.deepEqual(laptop.copies, []);
  const links = parseNote("index.md", laptop.read("index.md")).links.map(({ target }) => target);
  assert.deepEqual(links.sort(), ["wiki/[odd] #1.md", "wiki/coffee", "wiki/茶 ação"]);
  assert.equal(laptop.read("log.md").match(/^- /gm).length, 2);
  assert.match(laptop.read("log.md"), /agent:tester on laptop: .*茶 ação/);
  assert.match(laptop.git("log", "-1", "--format=%B", "--", "wiki/coffee.md"), /Cabecao-Client: manual/);

  const { head } = laptop;
  await converge(laptop, desktop);
  assert.equal(laptop.head, head);
  await desktop.call("undo");
  assert.ok(!desktop.paths.includes("wiki/茶 ação.md"));
  assert.ok(desktop.paths.includes("wiki/coffee.md"));
});

Deno.test(
  needs("symlinks permissions", "links, executable bits, submodules, and names that clash as folder or by case"),
  async () => {
    await using fleet = new Fleet();
    const [laptop, desktop] = await fleet.pair({
      "run.sh": "true\n",
      "wiki/box/in.md": "In\n",
      "wiki/door/x.md": "X\n",
    });
    Deno.mkdirSync(`${desktop.home}/outside`);
    Deno.chmodSync(`${laptop.root}/run.sh`, 0o755);
    for (const folder of ["box", "door"]) Deno.removeSync(`${laptop.root}/wiki/${folder}`, { recursive: true });
    Deno.symlinkSync(`${desktop.home}/outside`, `${laptop.root}/wiki/door`);
    Deno.symlinkSync("../AGENTS.md", `${laptop.root}/wiki/guide`);
    laptop.write({ "wiki/box": "Now a file\n", "wiki/Case.md": "Upper\n" });
    Deno.mkdirSync(`${laptop.root}/theme`);
    laptop.git("update-index", "--add", "--cacheinfo", `160000,${laptop.head},theme`);
    desktop.write({ "wiki/door/new.md": "New\n", "wiki/case.md": "Lower\n" });
    await converge(laptop, desktop);
    assert.equal(Deno.statSync(`${desktop.root}/run.sh`).mode & 0o100, 0o100);
    assert.equal(Deno.readLinkSync(`${desktop.root}/wiki/guide`), "../AGENTS.md");
    assert.deepEqual(["box", "door/new.md", "Case.md"].map((path) => desktop.read(`wiki/${path}`)), [
      "Now a file\n",
      "New\n",
      "Upper\n",
    ]);
    assert.deepEqual(desktop.copies.map((path) => desktop.read(path)), ["Lower\n"]);
    assert.deepEqual([...Deno.readDirSync(`${desktop.home}/outside`)], []);
    assert.match(desktop.git("ls-tree", "-r", "HEAD"), /^120000 .*door\.conflict-[^]*/m);
    assert.match(desktop.git("ls-tree", "HEAD", "theme"), /^160000/);

    Deno.removeSync(`${laptop.root}/wiki/guide`);
    Deno.symlinkSync("/nowhere", `${laptop.root}/wiki/guide`);
    laptop.git("mv", "wiki/Case.md", "wiki/CASE.md");
    assert.equal((await laptop.json(["sync"])).data.status, "ok");
    assert.equal((await desktop.json(["sync"])).data.status, "ok");
    assert.equal(Deno.readLinkSync(`${desktop.root}/wiki/guide`), "/nowhere");
    assert.equal(desktop.read("wiki/CASE.md"), "Upper\n");
  },
);
