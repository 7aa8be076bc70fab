// Repositories as people keep them: sync loses nothing, and brings nothing back that was taken out.
import assert from "node:assert/strict";
import { checkBrainFolder } from "../../core/setup/doctor/_repository.ts";
import { fakeToken } from "../support/machine.ts";
import { initBrain } from "../../core/setup/init/mod.ts";
import { needs } from "../support/needs.ts";
import { Fleet } from "../support/sync.ts";

function notes(folder: string, text: (at: number) => string = (at) => `Note ${at}\n`): Record<string, string> {
  return Object.fromEntries(Array.from({ length: 12 }, (_, at) => [`${folder}/n${at}.md`, text(at)]));
}

function onRemote(fleet: Fleet): string {
  return fleet.hub.git("ls-tree", "-r", "--name-only", "main");
}

Deno.test("the loss of most notes is pushed only when the user says so, whoever committed it", async () => {
  await using fleet = new Fleet();
  const laptop = await fleet.join("laptop");
  laptop.write(notes("wiki/old"));
  await laptop.sync();
  Deno.removeSync(`${laptop.root}/wiki/old`, { recursive: true });
  laptop.write(notes("wiki/new", (at) => `Moved and edited ${at}\n`));
  await laptop.sync();

  const { head } = laptop;
  // A failed script leaves a line break, and a crash or a broken copy leaves zeros.
  for (const remains of ["", "\n", "\0".repeat(20)]) {
    laptop.write(notes("wiki/new", () => remains));
    assert.match((await laptop.sync("blocked")).message, /12 of 12 notes/);
  }
  Deno.removeSync(`${laptop.root}/wiki/new`, { recursive: true });
  await laptop.sync("blocked");
  assert.equal(laptop.head, head);
  laptop.commit({});
  await laptop.sync("blocked");
  assert.equal(fleet.hub.git("rev-parse", "main"), head);
  await laptop.sync("ok", { allowDeletions: true });
  assert.doesNotMatch(onRemote(fleet), /wiki\/new/);
});

Deno.test("purged history goes back only when the user says so, or to a new remote", async () => {
  await using fleet = new Fleet();
  const laptop = await fleet.join("laptop");
  const clean = laptop.head;
  laptop.write({ "wiki/leak.md": "Leak\n" });
  await laptop.sync();
  const neverSynced = await fleet.join("desktop");
  fleet.hub.git("update-ref", "refs/heads/main", clean);
  for (const peer of [laptop, neverSynced]) {
    // As an editor's git plugin does.
    peer.git("fetch", "-q");
    assert.match((await peer.sync("blocked")).message, /lost 2 commits/);
    peer.git("reflog", "expire", "--expire=now", "--all");
    await peer.sync("blocked");
  }
  neverSynced.git("reset", "-q", "--hard", "origin/main");
  neverSynced.write({ "wiki/later.md": "Later\n" });
  await neverSynced.sync();
  await laptop.sync("blocked");
  assert.doesNotMatch(onRemote(fleet), /leak/);
  await laptop.sync("ok", { allowPurged: true });
  assert.match(onRemote(fleet), /later.*\n.*leak/);

  fleet.hub.git("update-ref", "-d", "refs/heads/main");
  await laptop.sync("blocked");
  await using other = new Fleet();
  laptop.git("remote", "set-url", "origin", other.url);
  await laptop.sync();
});

Deno.test(
  needs("shell", "sync leaves out and names a large file and a submodule's edits, and passes over editors' files"),
  async () => {
    await using fleet = new Fleet();
    const [laptop, desktop] = await fleet.pair({ ".cabecao.json": '{"sync": {"maxFileMB": 0.01}}', ".gitignore": "" });
    const large = new Uint8Array(20_000);
    // A stand-in for LFS: only the filter's name counts here.
    laptop.git("config", "filter.lfs.clean", "cat");
    laptop.write({ ".gitattributes": "*.psd filter=lfs\n", "raw/film.mov": large, "raw/art.psd": large });
    laptop.write({
      ".obsidian/app.json": "{}",
      ".obsidian/workspace.json": "[1]",
      "wiki/.a.md.swp": "",
      "wiki/a.md~": "",
    });
    laptop.git("clone", "-q", fleet.url, "wiki/shared");
    laptop.git("add", "--no-warn-embedded-repo", "wiki/shared");
    laptop.write({ "wiki/shared/mine.md": "Mine\n" });
    const { warnings } = await laptop.sync();
    assert.match(warnings.join("\n"), /^Edits inside .* wiki\/shared\/mine\.md.*\nraw\/film\.mov is over 0\.01 MB.*$/);
    assert.match(onRemote(fleet), /app\.json[^]*art\.psd/);
    assert.doesNotMatch(onRemote(fleet), /film|workspace|swp|~/);

    desktop.commit({ ".obsidian/workspace.json": "[1]" });
    await desktop.sync();
    desktop.write({ ".obsidian/workspace.json": "[2]" });
    await desktop.sync();
    await laptop.sync();
    const verdicts = await checkBrainFolder(desktop.brain);
    assert.match(verdicts[verdicts.length - 1].message, /: \.obsidian\/workspace\.json\.$/);
    await desktop.sync();
    desktop.git("rm", "-q", "--cached", ".obsidian/workspace.json");
    await desktop.sync();
    assert.doesNotMatch(onRemote(fleet), /workspace\.json/);
    assert.equal(desktop.read(".obsidian/workspace.json"), "[2]");
  },
);

Deno.test("conflict markers that git no longer knows of are not committed, but an example is", async () => {
  await using fleet = new Fleet();
  const laptop = await fleet.join("laptop");
  const conflict = ["<".repeat(7) + " ours", "A", "=".repeat(7), "B", ">".repeat(7) + " theirs", ""].join("\r\n");
  laptop.commit({ "wiki/a.md": "A\n", "wiki/old.md": conflict });
  laptop.write({ "wiki/a.md": conflict });
  assert.match((await laptop.sync("error")).message, /unresolved in wiki\/a\.md/);
  laptop.write({ "wiki/a.md": `~~~\n${conflict}~~~\n`, "wiki/old.md": `${conflict}More\n` });
  assert.equal((await laptop.sync()).committed, 2);
});

Deno.test("a sparse checkout syncs without losing or unlisting what it leaves out", async () => {
  await using fleet = new Fleet();
  const [laptop, desktop] = await fleet.pair({ ...notes("wiki/away"), "wiki/here/a.md": "A\n" });
  laptop.git("sparse-checkout", "set", "wiki/here");
  desktop.write({ "wiki/away/n1.md": "Edited\n" });
  laptop.write({ "wiki/here/b.md": "B\n" });
  for (const peer of [desktop, laptop, desktop]) await peer.sync();
  assert.equal(desktop.read("wiki/away/n1.md"), "Edited\n");
  assert.equal(desktop.read("wiki/here/b.md"), "B\n");
  assert.match(desktop.read("index.md"), /wiki\/away\/n2/);
});

Deno.test("init says what it adds and what awaits the first sync, and a dry run leaves nothing", async () => {
  await using fleet = new Fleet();
  const peer = fleet.machine("laptop");
  peer.write({ "a.md": "A\n", "key.md": fakeToken(), ".obsidian/workspace.json": "{}", "film.mov": "" });
  Deno.truncateSync(`${peer.root}/film.mov`, 101 * 2 ** 20);
  const names = (): string[] => [...Deno.readDirSync(peer.root)].map(({ name }) => name).sort();
  const before = names();
  const planned = await initBrain(peer.host, { dir: peer.root, defaultExists: false }, { dryRun: true });
  assert.deepEqual(names(), before);
  const done = await peer.init();
  assert.deepEqual(planned, { ...done, dry_run: true });
  assert.equal(peer.git("ls-files"), [...done.added, "a.md"].join("\n"));
  assert.deepEqual([done.committed, done.first_sync.paths, done.first_sync.secrets_total], [1, ["key.md"], 1]);
  assert.match(done.first_sync.left_out[0], /^film\.mov is over 100 MB/);

  const older = fleet.machine("older");
  older.write({ "a.md": fakeToken() });
  older.git("init", "-q");
  older.commit({});
  older.commit({ "a.md": "Clean\n" });
  const { first_sync } = await older.init();
  assert.equal(first_sync.secrets[0].commit, older.git("rev-parse", "HEAD~2"));
});
