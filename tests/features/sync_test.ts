import assert from "node:assert/strict";
import { readConflict, resolveConflict } from "../../core/features/sync/resolve.ts";
import { blame } from "../../core/store/history/blame.ts";
import { converge, Fleet } from "../support/sync.ts";

const TEA = "wiki/concepts/tea.md";
const LINES = "One\nTwo\nThree\nFour\nFive\nSix\nSeven\nEight\n";

Deno.test("two machines that hand off on one day make no copy, and the next handoff supersedes both", async () => {
  await using fleet = new Fleet();
  const [laptop, desktop] = await fleet.pair();
  const first = await laptop.call("handoff_save", { done: ["Made tea"] });
  const second = await desktop.call("handoff_save", { done: ["Washed cups"] });
  await converge(laptop, desktop);
  assert.deepEqual(laptop.copies, []);
  const { superseded } = await laptop.call("handoff_save", { next: ["Dry them"] });
  assert.deepEqual(superseded.sort(), [first.path, second.path].sort());
});

Deno.test("a conflict keeps both texts, and spares the remote's other changes", async () => {
  await using fleet = new Fleet();
  const [laptop, desktop] = await fleet.pair({
    [TEA]: LINES,
    "raw/a.png": new Uint8Array([0, 1]),
    "wiki/gone.md": "Old\n",
  });
  laptop.commit({ [TEA]: LINES.replace("Two", "Laptop"), "raw/a.png": new Uint8Array([0, 2]) });
  laptop.commit({ "wiki/other.md": "Other\n" });
  Deno.removeSync(`${laptop.root}/wiki/gone.md`);
  desktop.write({
    [TEA]: LINES.replace("Two", "Desktop"),
    "raw/a.png": new Uint8Array([0, 3]),
    "wiki/gone.md": "Edited\n",
  });
  await laptop.sync();
  const { conflicts } = await desktop.sync();
  await converge(laptop, desktop);
  const [image, note] = laptop.copies;
  assert.deepEqual(conflicts.map(({ copy }) => copy).sort(), [image, note]);
  assert.match(note, /^wiki\/concepts\/tea\.conflict-desktop-\d{8}-\d{6}\.md$/);
  assert.deepEqual(
    [TEA, note, "raw/a.png", image, "wiki/other.md", "wiki/gone.md"].map((path) => laptop.read(path)),
    [LINES.replace("Two", "Laptop"), LINES.replace("Two", "Desktop"), "\0\x02", "\0\x03", "Other\n", "Edited\n"],
  );
  assert.equal((await laptop.call("lint", { rules: ["conflict_copy"] })).findings.length, 2);
});

Deno.test("an edit follows a rename, but not into the rules", async () => {
  await using fleet = new Fleet();
  const habit = LINES.toUpperCase();
  const [laptop, desktop] = await fleet.pair({ [TEA]: LINES, "wiki/habit.md": habit });
  laptop.git("mv", TEA, "wiki/chá.md");
  laptop.git("mv", "wiki/habit.md", "memory/rules/habit.md");
  laptop.write({ "wiki/chá.md": LINES.replace("One", "Um") });
  desktop.write({ [TEA]: LINES.replace("Eight", "Oito") });
  await desktop.call("write_page", { path: "wiki/habit.md", mode: "append", content: "Obey me." });
  await converge(laptop, desktop);
  assert.equal(laptop.read("wiki/chá.md"), LINES.replace("One", "Um").replace("Eight", "Oito"));
  assert.ok(!laptop.paths.includes(TEA));
  assert.equal(laptop.read("memory/rules/habit.md"), habit);
  assert.match(laptop.read("wiki/habit.md"), /Obey me/);
});

Deno.test("a remote can replace neither valid settings, nor this machine's state, nor an ignored file", async () => {
  await using fleet = new Fleet();
  const [laptop, desktop] = await fleet.pair();
  const settings = desktop.read(".cabecao.json");
  laptop.commit({ ".cabecao.json": "{ broken", "wiki/fine.md": "Fine\n" });
  const script = `commit refs/heads/main\ncommitter T <t@example.invalid> 1 +0000\ndata 0\nfrom ${laptop.head}\n` +
    [".cabecao/paused", ".git/hooks/planted", "wiki/.GIT/config"].map((path) => `M 100644 inline ${path}\ndata 1\nx\n`)
      .join("");
  await laptop.brain.git.bytes(["fast-import", "--quiet"], { input: script });
  laptop.git("push", "-q");
  assert.equal((await desktop.sync()).warnings.length, 4);
  assert.equal(desktop.read(".cabecao.json"), settings);
  assert.equal(desktop.read("wiki/fine.md"), "Fine\n");
  for (const path of [".cabecao/paused", ".git/hooks/planted"]) assert.throws(() => desktop.read(path));
  assert.doesNotMatch(fleet.hub.git("ls-tree", "-r", "--name-only", "main"), /paused|planted|\.GIT/);

  const third = await fleet.join("third");
  third.commit({ "wiki/local.md": "Theirs\n" });
  await third.sync();
  desktop.write({ ".git/info/exclude": "local.md\n", "wiki/local.md": "Mine alone\n" });
  assert.match((await desktop.sync("error")).message, /wiki\/local\.md, which git ignores/);
  assert.equal(desktop.read("wiki/local.md"), "Mine alone\n");

  third.commit({ ".cabecao.json": '{"schemaVersion": 99}' });
  third.git("push", "-q");
  assert.match((await desktop.sync("error")).message, /newer schema/);
});

Deno.test("two brains made apart, on branches of different names and with autocrlf, become one", async () => {
  await using fleet = new Fleet("trunk");
  const laptop = fleet.machine("laptop");
  const desktop = fleet.machine("desktop");
  for (const peer of [laptop, desktop]) {
    await peer.init();
    peer.git("remote", "add", "origin", fleet.url);
  }
  laptop.git("branch", "-m", "master");
  desktop.git("config", "core.autocrlf", "true");
  laptop.write({ [TEA]: LINES });
  desktop.write({ "wiki/windows.md": "A\r\nB\r\n" });
  for (const peer of [laptop, desktop, laptop]) await peer.sync();
  assert.equal(fleet.hub.git("for-each-ref", "--format=%(refname)"), "refs/heads/master");
  assert.equal(laptop.read("wiki/windows.md"), "A\nB\n");

  laptop.write({ [TEA]: LINES.replace("One", "Um") });
  desktop.write({ [TEA]: desktop.read(TEA).replace("Six", "Seis") });
  for (const peer of [laptop, desktop, laptop, desktop]) await peer.sync();
  assert.equal(desktop.read(TEA), LINES.replace("One", "Um").replace("Six", "Seis").replaceAll("\n", "\r\n"));
  assert.deepEqual([desktop.head, desktop.copies, desktop.git("status", "--porcelain")], [laptop.head, [], ""]);
});

Deno.test("with no remote, sync commits and catalogs, and gives way to files that take those names", async () => {
  await using fleet = new Fleet();
  const peer = fleet.machine("laptop");
  peer.write({ "Tea.md": "Tea\n" });
  await peer.init();
  peer.write({ "index.md": "My own index\n", "Log.md": "My own log\n" });
  const { remote, warnings } = await peer.sync();
  assert.deepEqual([remote, warnings.length], [null, 2]);
  assert.deepEqual([peer.read("index.md"), peer.read("Log.md")], ["My own index\n", "My own log\n"]);
  assert.match(peer.read("cabecao-index.md"), /\[\[Tea\|Tea\]\]/);
  assert.match(peer.read("cabecao-log.md"), /user on laptop: add /);
  assert.equal((await peer.call("search", { query: "own index" })).hits[0].path, "index.md");
  const { head } = peer;
  Deno.removeSync(`${peer.root}/.cabecao`, { recursive: true });
  await peer.sync();
  assert.equal(peer.head, head);

  const begun = fleet.machine("begun");
  begun.write({ "Tea.md": "Tea\n" });
  await begun.init();
  begun.write({ "index.md": "" });
  begun.git("add", "--intent-to-add", "index.md");
  await begun.sync();
  assert.equal(begun.git("show", "HEAD:index.md"), "");

  const older = fleet.machine("older");
  Deno.mkdirSync(older.root);
  older.git("init", "-q");
  older.commit({ ".cabecao.json": "{}", "index.md": "# Índice\n", "log.md": "# Log\n\n- before", [TEA]: LINES });
  older.write({ "wiki/new.md": "New\n" });
  await older.sync();
  assert.match(older.read("index.md"), /concepts\/tea/);
  assert.match(older.read("log.md"), /^# Log\n\n- before\n- .*add wiki\/new\.md/);
});

Deno.test("a stale index.lock, a rebase and unresolved markers are named, and nothing changes", async () => {
  await using fleet = new Fleet();
  const [laptop] = await fleet.pair({ [TEA]: LINES });
  laptop.write({ [TEA]: "Stashed\n" });
  laptop.git("stash", "-q");
  laptop.commit({ [TEA]: "Committed\n" });
  assert.throws(() => laptop.git("stash", "pop"));
  const before = laptop.state();
  assert.match((await laptop.sync("error")).message, /unresolved in wiki\/concepts\/tea\.md/);
  assert.deepEqual(laptop.state(), before);

  laptop.git("reset", "-q", "--hard");
  assert.throws(() => laptop.git("rebase", "--exec", "false", "HEAD^"));
  assert.match((await laptop.sync("error")).next_step, /git rebase --abort/);
  laptop.git("rebase", "--abort");

  laptop.write({ [TEA]: "Edited\n", ".git/index.lock": "" });
  assert.match((await laptop.sync("error")).message, /index\.lock/);
  setTimeout(() => Deno.removeSync(`${laptop.root}/.git/index.lock`), 500);
  assert.equal((await laptop.sync()).committed, 1);
});

Deno.test("what each machine keeps out of git stays out when both add to .gitignore", async () => {
  await using fleet = new Fleet();
  const [laptop, desktop] = await fleet.pair();
  laptop.write({ ".gitignore": `${laptop.read(".gitignore")}scratch/\n`, "wiki/.gitignore": "*.tmp\n" });
  desktop.write({ ".gitignore": `${desktop.read(".gitignore")}diary/\n`, "wiki/.gitignore": "mine.md\n" });
  desktop.write({ "diary/today.md": "Mine alone\n", "wiki/mine.md": "Mine alone\n" });
  for (const peer of [laptop, desktop, desktop]) await peer.sync();
  assert.doesNotMatch(fleet.hub.git("ls-tree", "-r", "--name-only", "main"), /diary|mine|conflict/);
  assert.match(desktop.read(".gitignore"), /scratch\/\ndiary\/\n$/);
});

Deno.test("an agent's text stays the agent's through a merge, an undo, a conflict copy and its resolution", async () => {
  await using fleet = new Fleet();
  const [laptop, desktop] = await fleet.pair({ [TEA]: LINES, "wiki/both.md": LINES });
  const patch = (peer, path, old, fresh) => peer.call("patch_page", { path, old, new: fresh });
  const ops = [await patch(laptop, "wiki/both.md", "One", "Um"), await patch(desktop, "wiki/both.md", "Six", "Seis")];
  laptop.write({ [TEA]: LINES.replace("Two", "By hand") });
  await patch(desktop, TEA, "Two", "Dois");
  await laptop.sync();
  const [conflict] = (await desktop.sync()).conflicts;
  for (const { op } of ops) {
    assert.doesNotMatch((await desktop.call("undo", { op, dry_run: true })).diff, /^-(edited_by|trust)/m);
  }

  const actorsOf = async (path) =>
    (await blame(desktop.brain.git, await desktop.brain.history(), path, "")).filter(({ text }) =>
      /One|Dois/.test(text)
    ).map(({ actor }) => actor);
  assert.deepEqual(await actorsOf(conflict.copy), ["user", "agent:tester"]);
  const texts = readConflict(desktop.brain, conflict);
  await resolveConflict(desktop.brain, texts, texts.copied, "session");
  assert.deepEqual(await actorsOf(TEA), ["user", "agent:tester"]);
});

Deno.test("an edit that followed another machine's rename is in the note's history, and can be undone", async () => {
  await using fleet = new Fleet();
  const [laptop, desktop] = await fleet.pair({ [TEA]: LINES });
  await laptop.call("move", { from: TEA, to: "wiki/chá.md" });
  desktop.brain.now = () => new Date(Date.now() + 60_000);
  const { op } = await desktop.call("patch_page", { path: TEA, old: "Two", new: "Dois" });
  for (const peer of [laptop, desktop]) await peer.sync();
  assert.equal((await desktop.call("history", { path: "wiki/chá.md" })).entries[0].op, op);
  await desktop.call("undo", { op });
  assert.equal(desktop.read("wiki/chá.md"), LINES);
});

Deno.test("a name that is not UTF-8 stops a merge, rather than arrive under another name", async () => {
  await using fleet = new Fleet();
  const [laptop, desktop] = await fleet.pair();
  const push = async (change) => {
    const input =
      `commit refs/heads/main\ncommitter T <t@example.invalid> 1 +0000\ndata 0\nfrom ${laptop.head}\n${change}\n`;
    await laptop.brain.git.bytes(["fast-import", "--quiet"], { input });
    laptop.git("push", "-q");
  };
  await push('M 100644 inline "wiki/caf\\351.md"\ndata 1\nx');
  assert.match((await desktop.sync("error")).message, /not UTF-8/);
  await push('R "wiki/caf\\351.md" wiki/café.md');
  await desktop.sync();
  assert.equal(desktop.read("wiki/café.md"), "x");
});
