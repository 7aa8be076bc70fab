// Writing on the disks of Windows and macOS: their behaviour at the `disk` interface, and a real exFAT.
import assert from "node:assert/strict";
import { disk, replaceFile } from "../../core/base/disk.ts";
import { decode, namesIn } from "../../core/base/files.ts";
import { warningListeners } from "../../core/base/warn.ts";
import { readAudit } from "../../core/change/audit/log.ts";
import { inProcessBrain, interruptedWrite, USER } from "../support/in_process.ts";
import { Machine } from "../support/machine.ts";
import { needs } from "../support/needs.ts";
import { Fleet } from "../support/sync.ts";

const TEA = "wiki/tea.md";
const APPEND = { path: TEA, mode: "append", content: "Two" };
const COMPOSED = "wiki/ch\u00e1.md";
const DECOMPOSED = COMPOSED.normalize("NFD");

function diskLike(behaviour: Partial<typeof disk>): Disposable {
  const real = { ...disk };
  Object.assign(disk, behaviour);
  return { [Symbol.dispose]: () => Object.assign(disk, real) };
}

/** Windows, where another program holds the file that ends in `name` for as long as `isHeld` says. */
function holding(name: string, isHeld: () => boolean): Disposable {
  return diskLike({
    os: "windows",
    rename(from, to) {
      if (to.endsWith(name) && !to.includes("/journal/") && isHeld()) {
        throw new Deno.errors.PermissionDenied(`Access is denied. (os error 5): rename '${from}' -> '${to}'`);
      }
      Deno.renameSync(from, to);
    },
    remove(path) {
      if (path.endsWith(name) && isHeld()) throw new Error("It is being used by another process. (os error 32)");
      Deno.removeSync(path);
    },
  });
}

function forTimes(times: number): () => boolean {
  return () => times-- > 0;
}

Deno.test("a note, git's index or a settings file that is held for a moment is waited for", async () => {
  await using it = inProcessBrain({ [TEA]: "One\n" });
  for (const name of [TEA, ".git/index"]) {
    using _windows = holding(name, forTimes(3));
    assert.equal((await it.call("write_page", APPEND)).changed, true, name);
    assert.equal(it.machine.git("status", "--short"), "");
  }
  using _windows = holding("mode.json", forTimes(3));
  await replaceFile(`${it.machine.root}/mode.json`, "{}");
  assert.equal(it.machine.read("mode.json"), "{}");
});

Deno.test("what the holder saves during the wait is kept", async () => {
  await using it = inProcessBrain({ [TEA]: "One\n" });
  const isFirst = forTimes(1);
  using _windows = holding(TEA, () => {
    if (!isFirst()) return false;
    it.machine.write({ [TEA]: "Saved\n\nOne\n" });
    return true;
  });
  await it.call("write_page", APPEND, USER);
  assert.equal(it.machine.read(TEA), "Saved\n\nOne\n\nTwo\n");
});

Deno.test("a note that stays held costs that write, names the cause, and blocks no other", async () => {
  await using it = inProcessBrain({ [TEA]: "One\n" });
  const before = it.machine.state();
  using _windows = holding(TEA, () => true);
  const { error } = await it.call("write_page", APPEND);
  assert.match(error.message, /wiki\/tea\.md cannot be replaced, because another program has it open/);
  assert.deepEqual(it.machine.state(), before);
  assert.equal((await it.call("write_page", { path: "wiki/coffee.md", content: "Black" })).changed, true);
});

Deno.test("a note that is held after a crash blocks no write, and its new text is kept beside it", async () => {
  await using it = inProcessBrain({ [TEA]: "One\n" });
  await interruptedWrite(it.brain, () => it.call("write_page", APPEND, USER));
  using _windows = holding(TEA, () => true);
  using cleanUp = new DisposableStack();
  const warnings: string[] = [];
  const listen = (message: string) => void warnings.push(message);
  warningListeners.add(listen);
  cleanUp.defer(() => void warningListeners.delete(listen));

  assert.equal((await it.call("write_page", { path: "wiki/coffee.md", content: "Black" })).changed, true);
  const [copy] = namesIn(`${it.machine.root}/wiki`).filter((name) => name.startsWith("tea.conflict-"));
  assert.equal(it.machine.read(TEA), "One\n");
  assert.match(it.machine.read(`wiki/${copy}`), /One\s+Two/);
  assert.match(warnings.join("\n"), /wiki\/tea\.md cannot be replaced, because another program has it open/);
});

Deno.test("a note that is held after a crash in its move stays, and blocks no write", async () => {
  await using it = inProcessBrain({ [TEA]: "One\n" });
  await interruptedWrite(it.brain, () => it.call("move", { from: TEA, to: "wiki/chai.md" }, USER));
  using _windows = holding(TEA, () => true);
  assert.equal((await it.call("write_page", { path: "wiki/coffee.md", content: "Black" })).changed, true);
  assert.deepEqual([TEA, "wiki/chai.md"].map((path) => it.machine.read(path)), ["One\n", "One\n"]);
});

Deno.test("a folder that is read-only after a crash is named, and the write ends once it is writable", async () => {
  await using it = inProcessBrain({ [TEA]: "One\n" });
  await interruptedWrite(it.brain, () => it.call("write_page", APPEND, USER));
  const writeAnother = () => it.call("write_page", { path: "wiki/more/coffee.md", content: "Black" });
  {
    using _readOnly = diskLike({
      rename(from, to) {
        if (/wiki\/tea[^/]*$/.test(to)) throw new Deno.errors.PermissionDenied("Permission denied (os error 13)");
        Deno.renameSync(from, to);
      },
    });
    assert.match(
      (await writeAnother()).error.message,
      /wiki\/tea\.md cannot be replaced.*folder is locked or read-only/,
    );
  }
  assert.equal((await writeAnother()).changed, true);
  assert.match(it.machine.read(TEA), /One\s+Two/);
});

Deno.test("a full audit log that another program holds loses no entry, and no older log", async () => {
  await using it = inProcessBrain({ [TEA]: "One\n" });
  const log = (age: string) => `.cabecao/audit${age}.jsonl`;
  const full = "x".repeat(4 * 2 ** 20) + "\n";
  it.machine.write({ [log("")]: full, [log(".1")]: "newer\n", [log(".2")]: "older\n" });
  {
    using _windows = holding(log(".1"), () => true);
    for (let call = 0; call < 4; call++) await it.call("read", { path: TEA });
  }
  await it.call("read", { path: TEA });
  assert.deepEqual([".2", ".3"].map((age) => it.machine.read(log(age))), ["newer\n", "older\n"]);
  assert.equal(readAudit(it.brain).length, 5);
  assert.equal(it.machine.read(log("")).trim().split("\n").length, 1);
});

/** A hard link stands for macOS, where both spellings reach one file. */
function addSpelling(machine: Machine, from: string, to: string): void {
  machine.git("config", "core.precomposeUnicode", "true");
  Deno.linkSync(`${machine.root}/${from}`, `${machine.root}/${to}`);
}

const accentedNames = (machine: Machine) =>
  machine.git("ls-tree", "-rz", "--name-only", "HEAD").split("\0").filter((path) => path.normalize() === COMPOSED);

for (const [inGit, onDisk] of [[COMPOSED, DECOMPOSED], [DECOMPOSED, COMPOSED]]) {
  const form = inGit === COMPOSED ? "composed" : "decomposed";
  Deno.test(needs("linux", `on macOS, a note that git has with ${form} accents keeps that one name`), async () => {
    await using it = inProcessBrain({ [inGit]: "One\n" });
    addSpelling(it.machine, inGit, onDisk);
    using _macos = diskLike({ os: "darwin" });
    assert.equal((await it.call("write_page", { ...APPEND, path: onDisk })).changed, true);
    assert.deepEqual(accentedNames(it.machine), [inGit]);
    assert.match(it.machine.git("show", `HEAD:${inGit}`), /One\s+Two/);
    assert.equal((await it.call("history", { path: onDisk })).entries.length, 2);
  });
}

Deno.test(needs("linux", "on macOS, sync does not commit a decomposed name again as a composed one"), async () => {
  await using fleet = new Fleet();
  const [laptop] = await fleet.pair({ [DECOMPOSED]: "One\n" });
  addSpelling(laptop, DECOMPOSED, COMPOSED);
  using _macos = diskLike({ os: "darwin" });
  await laptop.sync();
  assert.deepEqual(accentedNames(laptop), [DECOMPOSED]);
});

Deno.test("git is told to flush a commit to the drive itself, whatever the user's settings say", async () => {
  await using it = inProcessBrain();
  it.machine.git("config", "core.fsyncMethod", "writeout-only");
  assert.equal(await it.brain.git.text(["config", "core.fsyncMethod"]), "fsync");
});

function run(program: string, ...args: string[]): string {
  const { success, stdout, stderr } = new Deno.Command(program, { args }).outputSync();
  assert.ok(success, decode(stderr));
  return decode(stdout).trim();
}

const EXFAT = "mounts program:mkfs.exfat program:mount.exfat-fuse";

Deno.test(needs(EXFAT, "on exFAT, which ignores letter case, a note is edited, respelled and undone"), async () => {
  await using machine = new Machine();
  using cleanUp = new DisposableStack();
  const image = `${machine.home}/disk.img`;
  Deno.writeFileSync(image, new Uint8Array(16 * 2 ** 20));
  run("mkfs.exfat", image);
  const device = cleanUp.adopt(run("losetup", "--find", "--show", image), (loop) => run("losetup", "--detach", loop));
  Deno.mkdirSync(machine.root);
  run("mount.exfat-fuse", device, machine.root);
  cleanUp.defer(() => run("umount", "--lazy", machine.root));

  machine.write({ [TEA]: "One\n", [DECOMPOSED]: "[[tea]]\n" });
  assert.equal(machine.read("WIKI/TEA.md"), "One\n");
  assert.equal((await machine.json(["init", "--dir", machine.root, "--no-clients"])).error, undefined);
  const agent = await machine.connect();
  await agent.ok("write_page", APPEND);
  await agent.ok("write_page", { ...APPEND, path: COMPOSED });
  assert.equal(
    (await agent.call("write_page", { path: "wiki/Tea.md", content: "Other" })).error.code,
    "already_exists",
  );
  const tracked = () => machine.git("ls-files", "-z", "wiki/*.md").split("\0").filter(Boolean);
  const { op } = await agent.ok("move", { from: TEA, to: "wiki/Tea.md" });
  assert.deepEqual(tracked(), ["wiki/Tea.md", DECOMPOSED]);
  assert.equal(machine.git("status", "--short", "wiki"), "");
  await agent.ok("undo", { op });
  assert.deepEqual(tracked(), [DECOMPOSED, TEA]);
  assert.match(machine.read(TEA), /One\s+Two/);
  assert.equal(machine.git("status", "--short", "wiki"), "");
  await agent.close();
});
