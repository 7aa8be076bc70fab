import assert from "node:assert/strict";
import { fakeToken, lay, tempBrain } from "../support/machine.ts";
import { needs } from "../support/needs.ts";

const append = (path, content) => ({ path, content, mode: "append" });

Deno.test("a write is one commit of its own files, and what the user staged stays staged", async () => {
  await using machine = await tempBrain({ "a.md": "A\n", "b.md": "B\n", "c.md": "C\n" });
  const config = JSON.parse(machine.read(".cabecao.json"));
  const commit = { message: "{{action}} {{numFiles}} {{date}}", dateFormat: "[year] YYYY" };
  machine.write({ "b.md": "Staged\n", "c.md": "Unstaged\n", ".cabecao.json": JSON.stringify({ ...config, commit }) });
  machine.git("add", "b.md");
  machine.git("config", "commit.gpgsign", "true");
  const { ok } = await machine.connect();
  const { op, commit: id, path } = await ok("remember", { type: "gotcha", title: "Taps", content: "They drip." });
  assert.equal(machine.git("rev-parse", "HEAD"), id);
  assert.equal(machine.git("show", "--name-only", "--format=%an"), `Test\n\n${path}`);
  const message =
    `^remember 1 year \\d{4}\n\nadd gotcha: Taps\n\nCabecao-Op: ${op}\nCabecao-Session: \\S+\nCabecao-Machine: \\S+\nCabecao-Client: tester$`;
  assert.match(machine.git("log", "-1", "--format=%B"), new RegExp(message));
  assert.equal(machine.git("status", "--short"), " M .cabecao.json\nM  b.md\n M c.md");
  machine.git("fsck", "--strict");
});

Deno.test("the user's uncommitted edit is committed first, unless it holds a secret", async () => {
  await using machine = await tempBrain({ "a.md": "A\n", ".gitignore": "private/\n" });
  machine.write({ "a.md": "By hand\n", "new.md": `${fakeToken()}\n`, "private/diary.md": "Mine\n" });
  const { ok, call } = await machine.connect();
  await ok("write_page", append("a.md", "By agent"));
  assert.equal(machine.git("show", "HEAD^:a.md"), "By hand");
  assert.match(machine.git("log", "-1", "HEAD^"), /Cabecao-Client: manual/);
  const before = machine.state();
  assert.equal((await call("write_page", append("new.md", "More"))).error.code, "secret_detected");
  assert.equal((await call("write_page", append("private/diary.md", "More"))).error.code, "invalid_path");
  assert.deepEqual(machine.state(), before);
});

Deno.test(needs("terminal", "the allow mark clears only the user's own text"), async () => {
  const marked = `${fakeToken()} cabecao:allow-secret\n`;
  await using machine = await tempBrain({ "a.md": marked, "b.md": `Old: ${fakeToken(2)} here\n` });
  const { ok, call } = await machine.connect();
  await ok("write_page", append("a.md", "An unrelated line."));
  assert.equal((await call("write_page", append("a.md", marked))).error.code, "secret_detected");
  assert.equal(
    (await call("patch_page", { path: "b.md", old: "here", new: "cabecao:allow-secret" })).error.code,
    "secret_detected",
  );
  await ok("patch_page", { path: "b.md", old: fakeToken(2), new: "in the vault" });
  assert.equal((await machine.terminal(["write", "c.md", marked])).code, 0);
});

Deno.test("twenty writes at once from two servers and the CLI all land", async () => {
  await using machine = await tempBrain({ "log book.md": "Start\n" });
  const servers = [await machine.connect(), await machine.connect()];
  const lines = Array.from({ length: 20 }, (_, n) => `entry-${n}.`);
  await Promise.all(lines.map(async (line, n) => {
    if (n < 17) await servers[n % 2].ok("write_page", append("log book.md", line));
    else assert.equal((await machine.json(["write", "log book.md", line, "--mode", "append"])).code, 0);
  }));
  assert.deepEqual(machine.read("log book.md").match(/entry-\d+\./g).sort(), lines.toSorted());
  assert.deepEqual([machine.git("rev-list", "--count", "HEAD"), machine.git("status", "--short")], ["22", ""]);
});

Deno.test("overwriting needs the present hash, and a dry run changes nothing", async () => {
  await using machine = await tempBrain({ "a.md": "---\nk: v # mine\n---\n## One\n\nOld.\n\n## Two\n\nKept.\n" });
  const { ok, call } = await machine.connect();
  const overwrite = { path: "a.md", mode: "overwrite", content: "New.\n" };
  const replace = { path: "a.md", mode: "replace", section: "One", content: "New." };
  const { content_hash } = await ok("read", { path: "a.md" });
  const before = machine.state();
  for (const [tool, input] of [["write_page", overwrite], ["edit_section", replace]]) {
    assert.equal((await call(tool, input)).error.code, "invalid_argument");
    assert.equal((await call(tool, { ...input, content_hash: "stale" })).error.code, "conflict");
  }
  for (
    const [tool, input] of [
      ["write_page", { ...overwrite, content_hash }],
      ["edit_section", { ...replace, content_hash }],
      ["patch_page", { path: "a.md", old: "Old", new: "New" }],
      ["set_properties", { path: "a.md", set: { k: "w" } }],
      ["relate", { from: "a.md", type: "uses", to: "AGENTS.md" }],
      ["move", { from: "a.md", to: "b.md" }],
      ["remember", { type: "rule", content: "New." }],
      ["handoff_save", { done: ["All"] }],
      ["ingest", { content: "New." }],
      ["forget", { id: "a.md" }],
    ]
  ) {
    const result = await ok(tool, { ...input, dry_run: true });
    assert.match(result.diff, /^--- .*\n\+\+\+ b\//, tool);
    assert.deepEqual([result.changed, result.commit], [false, null]);
  }
  assert.deepEqual(machine.state(), before);
  const replaced = await ok("edit_section", { ...replace, content_hash });
  assert.match(machine.read("a.md"), /^---\nk: v # mine\n[^]*## One\n\nNew.\n\n## Two\n\nKept.\n$/);
  await ok("write_page", { ...overwrite, content_hash: replaced.content_hash });
  assert.match(machine.read("a.md"), /^---\nk: v # mine\n[^]*---\nNew.\n$/);
});

Deno.test("files as people save them keep every byte that an edit is not about", async () => {
  const head = (eol) =>
    ["---", "# order matters", "when: 9 April 2024", "who: '[[Zé]]'", "", "tags:", "- x", ""].join(eol);
  const marks = (eol) => `edited_by: agent:tester${eol}trust: medium${eol}`;
  const cases = ["\n", "\r\n"].flatMap((eol) =>
    ["", "\ufeff"].flatMap((bom) => ["", eol].map((end) => ({ eol, bom, end })))
  );
  const name = (n) => `Açaí ${n} [ü] & 🌵.md`;
  await using machine = await tempBrain(Object.fromEntries(
    cases.map(({ eol, bom, end }, n) => [name(n).normalize("NFD"), `${bom}${head(eol)}---${eol}One${eol}Two${end}`]),
  ));
  const { ok, call } = await machine.connect();
  for (const [n, { eol, bom, end }] of cases.entries()) {
    const { path } = await ok("patch_page", { path: name(n), old: "One\nTwo", new: "$& $1\n$$" });
    assert.equal(machine.read(path), `${bom}${head(eol)}${marks(eol)}---${eol}$& $1${eol}$$${end}`);
    assert.equal((await ok("read", { path: name(n).toLowerCase() })).note.content, `$& $1${eol}$$${end}`);
    assert.equal((await call("write_page", { path: name(n), content: "Twin" })).error.code, "already_exists");
  }
});

Deno.test("a note that is broken is never made worse, and stops nothing else", async () => {
  const latin1 = new Uint8Array([0x63, 0x61, 0x66, 0xe9, 0x0a]);
  await using machine = await tempBrain({
    "yaml.md": "---\na: [1\n---\nBody\n",
    "latin.md": latin1,
    "ok.md": "---\na: 1\n---\nFine fine\n",
  });
  const { ok, call } = await machine.connect();
  const before = machine.state();
  for (
    const [code, tool, input] of [
      ["invalid_note", "write_page", append("yaml.md", "More")],
      ["invalid_note", "set_properties", { path: "yaml.md", set: { b: 2 } }],
      ["invalid_note", "write_page", append("latin.md", "More")],
      ["invalid_argument", "patch_page", { path: "ok.md", old: "a: 1", new: "a: [" }],
      ["invalid_argument", "patch_page", { path: "ok.md", old: "1\n---\n", new: "1\n" }],
      ["ambiguous_patch", "patch_page", { path: "ok.md", old: "ine", new: "" }],
      ["patch_not_found", "patch_page", { path: "ok.md", old: "nowhere", new: "" }],
      ["invalid_argument", "write_page", { path: "new.md", content: "x", frontmatter: { valid_from: "01/02/2024" } }],
      ["invalid_argument", "write_page", { path: "new.md", content: "a\0b" }],
      ["invalid_argument", "write_page", { path: "new.md", content: "x", dryRun: true }],
      ["invalid_path", "write_page", { path: "ok.md/under.md", content: "x" }],
      ["not_found", "relate", { from: "ok.md", type: "uses", to: "nothing.md" }],
      ["too_large", "write_page", { path: "new.md", content: "x".repeat(1_000_001) }],
      ["too_large", "write_page", { path: "new.md", content: "x", frontmatter: { a: "x".repeat(70_000) } }],
      ["too_large", "set_properties", { path: "ok.md", set: JSON.parse(`${'{"a":'.repeat(25)}1${"}".repeat(25)}`) }],
      ["too_large", "patch_page", { path: "ok.md", old: "a: 1", new: `a: ${"x ".repeat(35_000)}` }],
      ["too_large", "patch_page", { path: "ok.md", old: "a: 1", new: `a: ${"[".repeat(25)}${"]".repeat(25)}` }],
      ["invalid_argument", "handoff_save", { done: ["a\0b"] }],
      ["invalid_argument", "set_properties", { path: "ok.md", set: { a: ["\ud800"] } }],
      ["invalid_argument", "remember", { content: "x", tags: "[a, b]" }],
      ["invalid_argument", "remember", { content: "x", aliases: '["a", "b"' }],
      ["unsafe_path", "move", { from: "ok.md", to: "a\0.md" }],
      ["too_large", "search", { query: "x".repeat(4_001) }],
    ]
  ) assert.equal((await call(tool, input)).error?.code, code, JSON.stringify(input).slice(0, 100));
  assert.deepEqual(machine.state(), before);
  assert.deepEqual((await ok("status")).problems.map(({ path }) => path).sort(), ["latin.md", "yaml.md"]);
  await ok("patch_page", { path: "yaml.md", old: "[1", new: "[1]" });
  assert.match(machine.read("yaml.md"), /^---\na: \[1\]\nedited_by/);
});

Deno.test(needs("symlinks", "nothing is read, indexed or written through a symbolic link"), async () => {
  await using machine = await tempBrain({ "a.md": "[[far]] [[door/far]]\n" });
  lay(machine.home, { "beyond/far.md": "The aardvark.\n" });
  Deno.symlinkSync(`${machine.home}/beyond`, `${machine.root}/door`);
  Deno.symlinkSync(`${machine.home}/beyond/far.md`, `${machine.root}/far.md`);
  Deno.symlinkSync(`${machine.home}/beyond`, `${machine.root}/memory`);
  const { ok, call, client } = await machine.connect();
  for (const path of ["far.md", "FAR.md", "far", "door/far.md"]) {
    for (const [tool, input] of [["read", {}], ["history", {}], ["ingest", {}], ["write_page", append(path, "x")]]) {
      assert.match((await call(tool, { path, ...input })).error.code, /unsafe_path|not_found/, `${tool} ${path}`);
    }
  }
  assert.equal((await call("remember", { content: "Text." })).error.code, "unsafe_path");
  await assert.rejects(client.readResource({ uri: "cabecao://page/door%2Ffar.md" }), /unsafe_path/);
  assert.deepEqual((await ok("search", { query: "aardvark" })).hits, []);
  assert.deepEqual([...Deno.readDirSync(`${machine.home}/beyond`)].map(({ name }) => name), ["far.md"]);
});

Deno.test("a move mends every form of link, and no other text", async () => {
  await using machine = await tempBrain({
    "boat.md": "## Hull\n\n[[boat#Hull]] [[#Hull]] [dock](dock.md)\n",
    "dock.md": "Wood.\n",
    "deep/raft.md": "Another raft.\n",
    "uses.md":
      '---\nuses: ["[[boat]]"]\n---\n![[boat#Hull|it]] [b](boat.md) `[[boat]]` [[boathouse]]\n\n| [[boat\\|x]] |\n\n[[raft]]\n',
    "raw/clip.md": "[[boat]]\n",
  });
  const { ok } = await machine.connect();
  const { warnings } = await ok("move", { from: "boat.md", to: "my/raft" });
  assert.deepEqual(warnings, ["raw_links_kept"]);
  assert.equal(machine.read("my/raft.md"), "## Hull\n\n[[my/raft#Hull]] [[#Hull]] [dock](../dock.md)\n");
  assert.equal(
    machine.read("uses.md"),
    '---\nuses: ["[[my/raft]]"]\n---\n![[my/raft#Hull|it]] [b](my/raft.md) `[[boat]]` [[boathouse]]\n\n| [[my/raft\\|x]] |\n\n[[deep/raft]]\n',
  );
  assert.deepEqual([machine.read("raw/clip.md"), machine.git("rev-list", "--count", "HEAD")], ["[[boat]]\n", "3"]);

  assert.equal((await ok("relate", { from: "dock", type: "part_of", to: "my/raft.md" })).changed, true);
  assert.equal((await ok("relate", { from: "dock", type: "part_of", to: "my/raft.md" })).changed, false);
  // The move's warning named the clipping, so it counts as an influence on later writes.
  assert.deepEqual((await ok("read", { path: "dock.md" })).outgoing_links, [
    { target: "my/raft", path: "my/raft.md", broken: false },
    { target: "raw/clip.md", path: "raw/clip.md", broken: false },
  ]);
  assert.match(machine.read("dock.md"), /influenced_by:\s+- "\[\[raw\/clip.md\]\]"/);
  const bare = await ok("read", { path: "raft" });
  assert.deepEqual([bare.note.path, bare.candidates], ["my/raft.md", ["deep/raft.md"]]);
});

Deno.test(needs("names", "an odd file of the user's stops no move, ingest or forget"), async () => {
  const latin1 = Uint8Array.from("[[boat]] café\n", (letter) => letter.charCodeAt(0));
  await using machine = await tempBrain({
    "boat.md": "Wood.\n",
    "dock.md": "[[boat]]\n",
    "old.md": latin1,
    "raw/articles/taken.md": latin1,
    "raw/articles/clip.md": "\ufeffCafe\u0301\r\nau lait\r\n",
    "who: me/what?.md": "Odd.\n",
  });
  const { ok } = await machine.connect();
  assert.ok((await ok("move", { from: "boat.md", to: "ship.md" })).warnings.includes("unreadable_links_kept"));
  assert.deepEqual([machine.read("dock.md"), Deno.readFileSync(`${machine.root}/old.md`)], ["[[ship]]\n", latin1]);
  assert.equal((await ok("ingest", { title: "Taken", content: "New." })).path, "raw/articles/taken-2.md");
  assert.equal((await ok("ingest", { title: "Clip", content: "Café\nau lait" })).changed, false);
  const id = "who: me/what?.md";
  const { path } = await ok("forget", { id, confirm_token: (await ok("forget", { id })).confirm_token });
  assert.equal(path, "memory/_archive/who-me/what.md");
});

Deno.test("names and bodies that only resemble forbidden ones are accepted", async () => {
  await using machine = await tempBrain({ "log/week.md": "Rain" });
  const { ok, call } = await machine.connect();
  for (const path of ["COM1/a.md", "b/Lpt3.md", "time 10:30.md", "star*.md", "dot./a.md"]) {
    assert.equal((await call("write_page", { path, content: "x" })).error.code, "invalid_path", path);
    assert.equal((await call("move", { from: "log/week.md", to: path })).error.code, "invalid_path", path);
  }
  for (const path of ["console.md", "so...then.md", "com10/a.md"]) {
    assert.equal((await ok("write_page", { path, content: "x" })).path, path);
  }
  await ok("write_page", {
    ...append("log/week.md", "---\nSun"),
    frontmatter: { tags: "#sky", title: "Week #2: 'wet'" },
  });
  const { note, frontmatter } = await ok("read", { path: "log/week.md" });
  assert.deepEqual([note.content, note.title, frontmatter.tags], ["Rain\n\n---\nSun", "Week #2: 'wet'", ["sky"]]);
});

Deno.test("a control file is never left invalid, and the refusal blames the content", async () => {
  await using machine = await tempBrain();
  const { ok, call } = await machine.connect();
  const overwrite = async (path, content) =>
    call("write_page", { path, content, mode: "overwrite", content_hash: (await ok("read", { path })).content_hash });
  assert.equal((await overwrite(".gitignore", "tmp/\n")).error.code, "invalid_argument");
  assert.equal((await overwrite(".gitignore", "tmp/\n/.cabecao\n")).status, "confirmation_required");
  for (const content of ["{", '{"schemaVersion": 2}', '{"noteDirs": ["../x"]}']) {
    const { error } = await overwrite(".cabecao.json", content);
    assert.deepEqual([error.code, error.next_step], ["invalid_config", "Correct the content."]);
  }
});

Deno.test("an append to a bare name reaches that note, and a source is saved once", async () => {
  await using machine = await tempBrain({ "x/tea.md": "Tea.\n", "x/two.md": "", "y/two.md": "" });
  const { ok, call } = await machine.connect();
  assert.equal((await ok("write_page", append("tea", "Green."))).path, "x/tea.md");
  assert.equal((await call("write_page", append("two", "Which?"))).error.code, "invalid_argument");
  assert.equal((await ok("write_page", append("new", "New."))).path, "new.md");
  for (const [content, changed] of [["One.", true], ["Two.", true], ["Two.", false]]) {
    assert.equal((await ok("ingest", { title: "News", content })).changed, changed);
  }
  assert.match((await call("ingest", { path: "https://example.com/a" })).error.message, /fetches no web page/);
});
