import assert from "node:assert/strict";
import { Machine, tempBrain } from "../support/machine.ts";
import { needs } from "../support/needs.ts";
import { asUser, tinyModel } from "../support/tiny_model.ts";

const BRANCH = "cabecao/vectors";

Deno.test(needs("terminal", "vectors travel by sync, and survive compaction and a switch"), async (t) => {
  await using laptop = await tempBrain({
    "garage.md": "The automobile stalled.\n",
    "health.md": "---\nprivate: true\n---\nThe physician moved the appointment.\n",
    ".gitignore": "diary.md\n",
  });
  await using desktop = new Machine();
  const remote = `${laptop.home}/remote.git`;
  laptop.git("init", "-q", "--bare", remote);
  laptop.git("remote", "add", "origin", remote);
  laptop.write({ "diary.md": "The fiddle is my secret.\n" });
  const onRemote = (...args) => laptop.git("--git-dir", remote, ...args);
  const segments = () => onRemote("ls-tree", "-r", "--format=%(objectsize) %(path)", BRANCH).split("\n");
  /** The tiny model has 12 dimensions. */
  const shared = () => segments().reduce((count, line) => count + (parseInt(line) - 8) / (16 + 12), 0);
  const sync = async (machine) => {
    const { data } = await machine.json(["sync"]);
    assert.deepEqual([data.status, data.warnings], ["ok", []]);
  };
  const found = async (machine, query) => (await machine.json(["search", query])).data.hits.map(({ path }) => path);

  await t.step("only sync publishes, and never the vectors of a note that git ignores", async () => {
    assert.equal((await asUser(laptop, ["embeddings", "on", tinyModel(`${laptop.home}/tiny`)])).data.embedded, 3);
    assert.equal(onRemote("branch", "--list", BRANCH), "");
    await sync(laptop);
    assert.equal(shared(), 2);
    const tip = onRemote("rev-parse", BRANCH);
    await sync(laptop);
    assert.equal(onRemote("rev-parse", BRANCH), tip);
  });

  await t.step("a second machine embeds no passage", async () => {
    await desktop.json(["init", remote, "--dir", desktop.root, "--no-clients"]);
    await sync(desktop);
    const { data: status } = await desktop.json(["embeddings", "status"]);
    assert.deepEqual([status.installed, status.passages, status.pending], [false, 2, 0]);
    assert.equal((await asUser(desktop, ["embeddings", "on", tinyModel(`${desktop.home}/copy`)])).data.embedded, 0);
    assert.deepEqual(await found(desktop, "medic"), ["health.md"]);
  });

  await t.step("what one machine prunes, another does not bring back", async () => {
    desktop.write({ "garage.md": "The ferry is late.\n" });
    await sync(desktop);
    await sync(laptop);
    assert.deepEqual([segments().length, shared()], [2, 3]);
    await asUser(laptop, ["compact"]);
    assert.deepEqual([segments().length, shared(), onRemote("rev-list", "--count", BRANCH)], [1, 3, "1"]);
    assert.equal((await asUser(laptop, ["compact", "--prune"])).data.pruned, 1);
    await sync(desktop);
    assert.deepEqual([segments().length, shared(), onRemote("rev-list", "--count", BRANCH)], [1, 2, "1"]);
  });

  await t.step("another model takes a switch, and gets vectors of its own", async () => {
    const other = tinyModel(`${laptop.home}/other`, 2);
    assert.match((await asUser(laptop, ["embeddings", "on", other])).error.next_step, /embeddings switch/);
    const { data } = await asUser(laptop, ["embeddings", "switch", other]);
    assert.equal(data.embedded, 3);
    await sync(laptop);
    assert.equal((await asUser(desktop, ["compact", "--prune"])).error.code, "conflict", "it has the old model");
    assert.equal(shared(), 4);
    await asUser(laptop, ["compact", "--prune"]);
    assert.deepEqual(segments().map((line) => line.includes(data.fingerprint)), [true]);
    assert.deepEqual(await found(laptop, "ship"), ["garage.md"]);
  });
});
