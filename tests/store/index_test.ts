import * as fc from "fast-check";
import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import { LIMITS } from "../../core/base/limits.ts";
import { PostingsCache } from "../../core/store/index/_postings_cache.ts";
import { type NoteFilter, NoteIndex, type NoteRow } from "../../core/store/index/mod.ts";
import { rank } from "../../core/store/search/mod.ts";
import { DAY, indexed, managed } from "../support/index.ts";
import { needs } from "../support/needs.ts";

const pathsOf = (rows: NoteRow[]) => rows.map((row) => row.path);
const many = (count: number) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`${n}.md`, `walrus [[${n}]]`]));

for (const watch of [false, true]) {
  const test = (name: string, fn: () => Promise<void>, wanted = "") =>
    Deno.test(needs(wanted, `${name} (${watch ? "watching" : "scanning"})`), fn);

  test("the next refresh sees notes and folders come, change, move and go", async () => {
    using vault = await indexed({ "wiki/a.md": "walrus" }, { watch });
    vault.write("wiki/a.md", "penguin");
    assert.deepEqual(await vault.fresh("walrus"), []);
    assert.deepEqual(vault.paths("penguin"), ["wiki/a.md"]);
    for (const path of ["wiki/new/deep/b.md", "top/c.md", "d.md"]) {
      vault.write(path, "narwhal");
      assert.ok((await vault.fresh("narwhal")).includes(path), path);
    }
    Deno.removeSync(`${vault.root}/top`, { recursive: true });
    Deno.removeSync(`${vault.root}/d.md`);
    assert.deepEqual(await vault.fresh("narwhal"), ["wiki/new/deep/b.md"]);
    Deno.renameSync(`${vault.root}/wiki/new`, `${vault.root}/wiki/old`);
    assert.deepEqual(await vault.fresh("narwhal"), ["wiki/old/deep/b.md"]);
    await vault.index.refresh();
    await vault.index.refresh();
    vault.write("wiki/old/deep/b.md", "beluga");
    assert.deepEqual(await vault.fresh("beluga"), ["wiki/old/deep/b.md"]);
    Deno.renameSync(`${vault.root}/wiki/old`, `${vault.root}/.trash`);
    assert.deepEqual(await vault.fresh("beluga"), []);
  });

  test("a folder that is deleted and made anew is still followed", async () => {
    using vault = await indexed({ "wiki/sub/a.md": "" }, { watch });
    for (const folder of ["wiki", "wiki/sub", "wiki"]) {
      Deno.removeSync(`${vault.root}/${folder}`, { recursive: true });
      for (const word of ["badger", "ferret", "marmot", "walrus"]) {
        vault.write("wiki/sub/a.md", word);
        assert.deepEqual(await vault.fresh(word), ["wiki/sub/a.md"], `${folder} ${word}`);
      }
    }
  });

  test("an edit that keeps size and modification time is seen", async () => {
    using vault = await indexed({ "a.md": "walrus" }, { watch });
    for (const word of ["badger", "ferret", "marmot"]) {
      vault.write("a.md", word);
      Deno.utimeSync(`${vault.root}/a.md`, 1e9, 1e9);
      assert.deepEqual(await vault.fresh(word), ["a.md"]);
    }
  });

  test("a burst of more changes than the system reports loses none", async () => {
    using vault = await indexed({ "wiki/a.md": "" }, { watch });
    for (let n = 0; n < 1200; n++) vault.write(`wiki/${n}.md`, "krill");
    await Promise.all([vault.index.refresh(), vault.index.refresh()]);
    assert.equal(vault.index.counts().notes, 1201);
  });

  test("the index comes back when it is deleted or overwritten while open", async () => {
    using vault = await indexed({ "a.md": "walrus" }, { watch });
    Deno.removeSync(vault.options.stateDir, { recursive: true });
    Deno.mkdirSync(vault.options.stateDir);
    vault.write("b.md", "walrus");
    assert.equal((await vault.fresh("walrus")).length, 2);
    for (const name of ["index.db", "index.db-wal"]) vault.write(`.cabecao/${name}`, "not a database ".repeat(999));
    vault.write("c.md", "walrus");
    assert.equal((await vault.fresh("walrus")).length, 3);
  }, "unlinking");

  test("links, dot-folders and pipes are never read", async () => {
    using outside = await indexed({ "secret.md": "walrus" });
    using vault = await indexed({ ".obsidian/x.md": "walrus", "wiki/sub/a.md": "otter" }, { watch });
    Deno.symlinkSync(`${outside.root}/secret.md`, `${vault.root}/wiki/link.md`);
    Deno.removeSync(`${vault.root}/wiki/sub`, { recursive: true });
    Deno.symlinkSync(outside.root, `${vault.root}/wiki/sub`);
    assert.ok(new Deno.Command("mkfifo", { args: [`${vault.root}/wiki/pipe.md`] }).outputSync().success);
    vault.index.markStale(["wiki/sub/secret.md", ".obsidian/x.md"]);
    assert.deepEqual(await vault.fresh("walrus otter"), []);
    assert.deepEqual(vault.index.problems().map(({ path, kind }) => `${path} ${kind}`).sort(), [
      "wiki/link.md symbolic_link",
      "wiki/pipe.md unreadable",
      "wiki/sub symbolic_link",
    ]);
    // Frees the runtime's watcher, which is waiting to open the pipe.
    using _writer = Deno.openSync(`${vault.root}/wiki/pipe.md`, { read: true, write: true });
    Deno.removeSync(`${vault.root}/wiki/pipe.md`);
    vault.write("wiki/b.md", "otter");
    assert.deepEqual(await vault.fresh("otter"), ["wiki/b.md"]);
  }, "symlinks fifos");
}

Deno.test("damage anywhere in the file is repaired by the query that meets it", async () => {
  using vault = await indexed(many(60));
  const file = `${vault.options.stateDir}/index.db`;
  for (const share of [0, 0.1, 0.4, 0.7, 0.9]) {
    vault.index.close();
    const bytes = Deno.readFileSync(file);
    Deno.writeFileSync(file, bytes.fill(0xab, Math.floor(bytes.length * share / 4096) * 4096));
    await vault.index.refresh();
    assert.equal(vault.paths("walrus", { limit: 100 }).length, 60);
  }
});

Deno.test("another scope rebuilds the index, and only notes within it are searched", async () => {
  using vault = await indexed({ "wiki/a.md": "walrus [[b]]", "b.md": "walrus", "index.md": "walrus" });
  assert.deepEqual(vault.paths("walrus").sort(), ["b.md", "wiki/a.md"]);
  const narrow = new NoteIndex({ ...vault.options, scope: { noteDirs: ["wiki"], generated: [] } });
  await narrow.refresh();
  assert.deepEqual(pathsOf(narrow.notes({})), ["wiki/a.md"]);
  assert.equal(narrow.resolve({ target: "b", syntax: "wiki" }, "wiki/a.md"), "b.md");
  narrow.close();
  assert.equal((await vault.fresh("walrus")).length, 2);
});

Deno.test("with nowhere to write, the index works in memory", async () => {
  using vault = await indexed({ "a.md": "walrus" });
  const index = new NoteIndex({ ...vault.options, stateDir: `${vault.root}/a.md/state`, watch: true });
  await index.refresh();
  assert.equal(rank(index, { query: "walrus", limit: 1, day: DAY })[0].row.path, "a.md");
  index.close();
});

Deno.test("a common word's notes are those of now, whichever process changed the index", async () => {
  using vault = await indexed(many(300));
  const holders = () => vault.index.readText((reader) => reader.postings("walrus"));
  assert.equal(holders(), holders(), "read once while nothing changes");
  vault.write("own.md", "walrus");
  await vault.index.refresh();
  assert.equal(holders().length, 301);

  const other = new NoteIndex(vault.options);
  Deno.removeSync(`${vault.root}/0.md`);
  await other.refresh();
  other.close();
  assert.equal(holders().length, 300);
});

Deno.test("the postings kept in memory have a limit, and the word unused for longest goes first", () => {
  const cache = PostingsCache.of({ changes: () => "none" }, 10_000);
  const read = [];
  for (const word of ["a", "b", "a", "c", "a", "b"]) {
    cache.get(word, () => read.push(word) && new Array(200_000).fill(1));
  }
  assert.deepEqual(read, ["a", "b", "c", "b"]);
});

Deno.test("several processes can build one index at once", async () => {
  using vault = await indexed(many(400));
  vault.index.close();
  Deno.removeSync(`${vault.options.stateDir}/index.db`);
  const code = `import { NoteIndex } from "${import.meta.resolve("../../core/store/index/mod.ts")}";
    const index = new NoteIndex(${JSON.stringify(vault.options)});
    await index.refresh();
    console.log(index.readText((reader) => [reader.noteCount, reader.postings("walrus").length].join()));`;
  const runs = await Promise.all(
    [1, 2, 3].map(() => new Deno.Command(Deno.execPath(), { args: ["eval", code] }).output()),
  );
  const decoder = new TextDecoder();
  for (const run of runs) assert.equal(decoder.decode(run.stdout).trim(), "400,400", decoder.decode(run.stderr));
});

Deno.test("damage that SQLite does not notice is repaired too", async () => {
  using vault = await indexed({ "a.md": "kelp" });
  for (const damage of ["DELETE FROM texts", "UPDATE texts SET headings = '['"]) {
    using other = new DatabaseSync(`${vault.options.stateDir}/index.db`);
    other.exec(damage);
    assert.deepEqual(vault.paths("kelp"), ["a.md"]);
  }
});

Deno.test("a query after another process emptied the tables still sees every note", async () => {
  using vault = await indexed({ "a.md": "kelp" });
  const other = new NoteIndex({ ...vault.options, scope: { noteDirs: ["elsewhere"], generated: [] } });
  await other.refresh();
  other.close();
  assert.deepEqual(vault.paths("kelp"), ["a.md"]);
});

Deno.test("names and tags that differ only in broken characters stop nothing", async () => {
  const twins = String.raw`["b\ud800", "b\ud801"]`;
  using vault = await indexed({ "a.md": `---\naliases: ${twins}\ntags: ${twins}\n---\nkelp` });
  assert.deepEqual(vault.paths("kelp"), ["a.md"]);
});

Deno.test("a broken note is reported and stops nothing", async () => {
  using vault = await indexed({
    "yaml.md": "---\ntags: [open\n---\nwalrus",
    "latin.md": new Uint8Array([...new TextEncoder().encode("walrus caf"), 0xe9]),
    "huge.md": "walrus ".repeat(LIMITS.noteBytes / 6),
    "nul.md": "a\0b walrus",
  });
  assert.deepEqual(vault.paths("walrus").sort(), ["latin.md", "nul.md", "yaml.md"]);
  assert.deepEqual(vault.index.problems().map(({ kind }) => kind), ["too_large", "not_utf8", "invalid_frontmatter"]);
  assert.equal(vault.index.note("huge.md")?.title, "huge");
});

Deno.test("notes are found by path, id and name, whatever the case or Unicode form", async () => {
  const text = managed({ type: "entity", title: "The Lighthouse", aliases: ["Farol"] });
  using vault = await indexed({ "Ilhas/Sa\u0303o Jorge.md": text, "farol.md": "", "map.png": "" });
  const path = vault.index.note("ilhas/são jorge.md")?.path;
  assert.equal(path?.normalize(), "Ilhas/São Jorge.md");
  assert.equal(vault.index.byId(text.match(/01J\d+/)![0])?.path, path);
  assert.deepEqual(pathsOf(vault.index.named("FAROL")), ["farol.md", path]);
  assert.deepEqual(vault.index.similarNames("wiki/lighthuose.md", 3), [path]);
  assert.deepEqual(pathsOf(vault.index.notes({ folder: "./ILHAS/" })), [path]);
  assert.deepEqual(vault.index.filesByKey("map.png"), ["map.png"]);
});

Deno.test("links resolve anew when a closer note appears", async () => {
  using vault = await indexed({ "a/from.md": "[[tea]]\n\n[[tea|again]] [[gone]] [[x/tea]]", "b/tea.md": "" });
  assert.deepEqual(vault.index.backlinks("b/tea.md", 1), { links: [{ path: "a/from.md", line: 1 }], total: 2 });
  assert.equal(vault.index.counts().brokenLinks, 2);
  vault.write("a/tea.md", "");
  await vault.index.refresh();
  assert.deepEqual([vault.index.backlinks("b/tea.md").total, vault.index.backlinks("a/tea.md").total], [0, 2]);
  assert.deepEqual(vault.index.linkingByKey("tea"), ["a/from.md"]);
});

Deno.test("each filter keeps just its notes, newest first", async () => {
  using vault = await indexed({
    "a.md": managed({ type: "gotcha", scope: "project:kite", tags: ["Sea/Deep"], updated: "2026-01-03" }, "- [ ] x"),
    "b.md": managed({ type: "gotcha", scope: "project:sail", tags: ["sea-salt"], updated: "2026-01-02" }),
    "c.md": managed({ type: "fact", tags: ["sea"], updated: "2026-01-01", valid_until: "2026-02-01", by: ["[[Ana]]"] }),
    "memory/_archive/d.md": managed({ type: "gotcha" }),
  });
  const cases: [NoteFilter, string][] = [
    [{}, "a b c"],
    [{ scope: "project:kite" }, "a c"],
    [{ scope: "global" }, "c"],
    [{ types: ["gotcha"] }, "a b"],
    [{ tags: ["#SEA"] }, "a c"],
    [{ currentOn: DAY }, "a b"],
    [{ since: "2026-01-02" }, "a b"],
    [{ openTasks: true }, "a"],
    [{ where: [["By", "ana"]] }, "c"],
    [{ where: [["by", null]] }, "a b"],
    [{ folder: "memory/_archive" }, "memory/_archive/d"],
  ];
  for (const [filter, expected] of cases) {
    assert.equal(pathsOf(vault.index.notes(filter)).join(" ").replaceAll(".md", ""), expected, JSON.stringify(filter));
  }
});

Deno.test("one side is enough to supersede, and it ends with the link", async () => {
  using vault = await indexed({
    "old.md": managed({ type: "fact" }),
    "new.md": managed({ type: "fact", valid_from: "2026-03-01", supersedes: "[[old]]" }),
    "stale.md": managed({ type: "fact", superseded_by: "[[later]]", valid_until: "2026-12-01" }),
    "memory/rules/rule.md": managed({ type: "rule" }),
    "wiki/usurper.md": managed({ type: "rule", origin: "agent:x", supersedes: "[[rule]]" }),
    "raw/clip.md": '---\nsupersedes: "[[new]]"\n---\n',
  });
  const end = (path: string) => [vault.index.note(path)?.validUntil, vault.index.note(path)?.supersededBy];
  assert.deepEqual(end("old.md"), ["2026-03-01", "new.md"]);
  assert.deepEqual(end("stale.md"), ["2026-12-01", undefined]);
  assert.deepEqual([...end("memory/rules/rule.md"), ...end("new.md")].filter(Boolean), []);
  vault.write("later.md", managed({ type: "fact", created: "2026-04-01" }));
  vault.write("memory/rules/newer.md", managed({ type: "rule", created: "2026-05-01", supersedes: "[[rule]]" }));
  Deno.removeSync(`${vault.root}/new.md`);
  await vault.index.refresh();
  assert.deepEqual(end("old.md"), [undefined, undefined]);
  assert.deepEqual(end("stale.md"), ["2026-04-01", "later.md"]);
  assert.deepEqual(end("memory/rules/rule.md"), ["2026-05-01", "memory/rules/newer.md"]);
});

Deno.test("a fact's subject is the same under any of its names", async () => {
  const fact = (subject: string) => managed({ type: "fact", subject, predicate: "lives_in", object: "Porto" });
  using vault = await indexed({
    "people/ana-reis.md": "---\ntitle: Ana Reis\naliases: [Aninha]\n---\n",
    "f1.md": fact("[[ana-reis]]"),
    "f2.md": fact("[[Aninha]]"),
    "f3.md": fact("[[Rui]]"),
  });
  const about = (subject: string) => vault.index.factsAbout(subject, "lives_in").map(({ row }) => row.path);
  for (const name of ["ana reis", "[[people/ana-reis|her]]", "Aninha"]) {
    assert.deepEqual(about(name), ["f1.md", "f2.md"]);
  }
  assert.deepEqual(about("rui"), ["f3.md"]);
});

Deno.test("after any edits the index equals one built from nothing", async () => {
  const name = fc.constantFrom("a", "b", "x/a", "x/c");
  const body = fc.array(fc.constantFrom("kelp", "reef", "[[a]]", "海带", "\n"));
  const text = fc.tuple(fc.option(name), fc.constantFrom("supersedes", "superseded_by"), body)
    .map(([other, key, words]) =>
      managed({ created: "2026-01-01", ...other && { [key]: `[[${other}]]` } }, words.join(" "))
    );
  const edits = fc.array(fc.tuple(name, fc.option(text, { freq: 4 })), { minLength: 4, maxLength: 12 });
  const view = (index: NoteIndex) => [
    index.notes({}),
    index.counts(),
    index.backlinks("a.md"),
    rank(index, { query: "kelp reef 海带", limit: 9, day: DAY }),
  ];
  const property = fc.asyncProperty(edits, async (edits) => {
    using vault = await indexed({});
    for (const [path, content] of edits) {
      vault.write(`${path}.md`, content ?? "");
      if (content === null) Deno.removeSync(`${vault.root}/${path}.md`);
      await vault.index.refresh();
    }
    const kept = view(vault.index);
    await vault.index.rebuild();
    assert.deepEqual(kept, view(vault.index));
  });
  await fc.assert(property, { seed: 7, numRuns: 25 });
});

Deno.test("the revision changes with the rows, whichever process writes them", async () => {
  using vault = await indexed({ "map.png": "" });
  const other = new NoteIndex(vault.options);
  const before = other.revision();
  await other.refresh();
  assert.ok(before && other.revision() === before);
  vault.write("a.png", "");
  await vault.index.refresh();
  const afterTheirs = other.revision();
  vault.write("b.png", "");
  await other.refresh();
  assert.equal(new Set([before, afterTheirs, other.revision()]).size, 3);
  other.close();
  const elsewhere = new NoteIndex({ ...vault.options, scope: { noteDirs: ["wiki"], generated: [] } });
  assert.equal(elsewhere.revision(), undefined);
  elsewhere.close();
});

Deno.test("once a note has settled, a scan reads it again only when it changes", async () => {
  using vault = await indexed({ "wiki/a.md": "walrus", "wiki/b.md": "", "wiki/map.png": "" });
  Deno.utimeSync(`${vault.root}/wiki/a.md`, 1e9, 1e9);
  await new Promise((resume) => setTimeout(resume, 2_200));
  await vault.index.refresh();
  const looked: number[] = [];
  const index = new NoteIndex({ ...vault.options, onProgress: (done) => looked.push(done) });
  await index.refresh();
  assert.deepEqual(looked, []);
  vault.write("wiki/a.md", "badger");
  Deno.utimeSync(`${vault.root}/wiki/a.md`, 1e9, 1e9);
  await index.refresh();
  index.close();
  assert.deepEqual([looked, vault.paths("badger")], [[1], ["wiki/a.md"]]);
});
