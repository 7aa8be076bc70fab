// A write that reports failure has changed nothing, and blocks no other.
import assert from "node:assert/strict";
import { disk } from "../../core/base/disk.ts";
import { beforeGit, inProcessBrain } from "../support/in_process.ts";
import { needs } from "../support/needs.ts";
import { converge, Fleet } from "../support/sync.ts";

/** The tests may run as root, whom no folder refuses. */
function lockedFolder(name: string): Disposable {
  const { rename, remove } = disk;
  function check(path: string): void {
    if (path.includes(name)) throw new Deno.errors.PermissionDenied("Permission denied (os error 13)");
  }
  disk.rename = (from, to) => {
    check(to);
    rename(from, to);
  };
  disk.remove = (path) => {
    check(path);
    remove(path);
  };
  return { [Symbol.dispose]: () => void Object.assign(disk, { rename, remove }) };
}

const NOTES = { "wiki/tea.md": "Tea\r\n", "wiki/a.md": "[[tea]]\n", "wiki/locked/b.md": "[[tea]]\n" };
const MOVE = { from: "wiki/tea.md", to: "wiki/new/chai.md" };

Deno.test("a move that cannot mend one link is taken back whole", async () => {
  await using vault = inProcessBrain(NOTES);
  const { machine, call } = vault;
  const before = machine.state();
  using _locked = lockedFolder("/wiki/locked/");
  assert.match((await call("move", MOVE)).error.message, /wiki\/locked\/b\.md .* Nothing was changed/);
  assert.deepEqual(machine.state(), before);
  assert.deepEqual((await vault.brain.index()).notes({}).map(({ path }) => path).sort(), Object.keys(NOTES).sort());
  assert.equal((await call("write_page", { path: "wiki/c.md", content: "C" })).changed, true);
});

Deno.test("a crash on the way back is finished by the next write", async () => {
  await using vault = inProcessBrain(NOTES);
  const { machine, brain, call } = vault;
  const before = machine.state();
  {
    using _locked = lockedFolder("/wiki/locked/");
    const crashAtSecondMove = (): void =>
      queueMicrotask(() =>
        beforeGit(brain, "update-ref", () => {
          throw new Error("Interrupted.");
        })
      );
    beforeGit(brain, "update-ref", crashAtSecondMove);
    assert.match((await call("move", MOVE)).error.message, /half made/);
  }
  await call("write_page", { path: "wiki/c.md", content: "C", dry_run: true });
  assert.deepEqual(machine.state(), before);
});

Deno.test(
  needs("symlinks", "a merge that cannot be applied is taken back, links and large files too"),
  async () => {
    await using fleet = new Fleet();
    const large = (byte: number): Uint8Array => new Uint8Array(9 * 2 ** 20).fill(byte);
    const [laptop, desktop] = await fleet.pair({ ...NOTES, "raw/large.bin": large(1) });
    Deno.symlinkSync("tea.md", `${laptop.root}/wiki/link`);
    for (const peer of [laptop, desktop]) await peer.sync();
    Deno.removeSync(`${laptop.root}/wiki/link`);
    laptop.write({ "raw/large.bin": large(2), "wiki/locked/b.md": "Edited\n" });
    await laptop.sync();
    const { head } = desktop;
    {
      using _locked = lockedFolder("/wiki/locked/");
      await desktop.sync("error");
    }
    assert.deepEqual([desktop.head, desktop.git("status", "--porcelain")], [head, ""]);
    assert.equal(Deno.readLinkSync(`${desktop.root}/wiki/link`), "tea.md");
    await converge(desktop);
    assert.deepEqual([desktop.head, desktop.copies], [laptop.head, []]);
  },
);

Deno.test("a write to a file that git left in conflict is refused, and others go on", async () => {
  await using vault = inProcessBrain(NOTES);
  const { machine, call } = vault;
  machine.write({ "wiki/a.md": "Stashed\n" });
  machine.git("stash", "-q");
  machine.write({ "wiki/a.md": "Committed\n" });
  machine.git("commit", "-qam", "Edit");
  assert.throws(() => machine.git("stash", "pop"));
  const append = (path: string) => call("write_page", { path, mode: "append", content: "More" });
  const marked = machine.read("wiki/a.md");
  machine.write({ "wiki/a.md": "Half settled\n" });
  assert.match((await append("wiki/a.md")).error.message, /unresolved/);
  assert.equal((await append("wiki/tea.md")).changed, true);
  assert.match(machine.git("status", "--porcelain"), /^UU wiki\/a\.md$/);
  machine.write({ "wiki/a.md": marked });
  machine.git("add", "wiki/a.md");
  assert.match((await append("wiki/a.md")).error.message, /unresolved/);
});

Deno.test("a move commits neither a file that sync leaves out for its size, nor an editor's backup", async () => {
  await using vault = inProcessBrain({ ".cabecao.json": '{"sync": {"maxFileMB": 0.01}}', "wiki/old/a.md": "A\n" });
  const { machine, call } = vault;
  machine.write({ "wiki/film.mov": new Uint8Array(20_000), "wiki/old/a.md~": "Before\n" });
  const before = machine.state();
  assert.equal((await call("move", { from: "wiki/film.mov", to: "wiki/old.mov" })).error.code, "too_large");
  assert.deepEqual(machine.state(), before);
  assert.deepEqual((await call("move", { from: "wiki/old/", to: "wiki/new" })).not_moved, ["wiki/old/a.md~"]);
});
