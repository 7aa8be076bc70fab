// What keeps a write from losing other people's work: saves, commits and crashes at the worst moment.
import assert from "node:assert/strict";
import { encode } from "../../core/base/files.ts";
import { setConfigSection } from "../../core/change/write/set_section.ts";
import { asWriter } from "../../core/change/write/writer.ts";
import { beforeGit, inProcessBrain, interruptedWrite, USER } from "../support/in_process.ts";
import { lay } from "../support/machine.ts";
import { needs } from "../support/needs.ts";

const TEA = "wiki/tea.md";
const APPEND = { path: TEA, mode: "append", content: "Two" };

Deno.test("a file saved after the plan was made is planned again, and the save is committed first", async () => {
  await using it = inProcessBrain({ [TEA]: "One\n" });
  beforeGit(it.brain, "fast-import", () => it.machine.write({ [TEA]: "Saved\n" }));
  const { warnings } = await it.call("write_page", APPEND, USER);
  assert.deepEqual(warnings, []);
  assert.equal(it.machine.read(TEA), "Saved\n\nTwo\n");
  assert.equal(it.machine.git("show", `HEAD^:${TEA}`), "Saved");
  assert.equal(it.machine.git("status", "--short"), "");
});

Deno.test("a file that changes under every attempt is given up on, and keeps the last save", async () => {
  await using it = inProcessBrain({ [TEA]: "One\n" });
  let saves = 0;
  const { error } = await it.writePlan(() => {
    const before = encode(it.machine.read(TEA));
    saves++;
    it.machine.write({ [TEA]: `Save ${saves}\n` });
    return [{ path: TEA, before, after: encode("Ours\n") }];
  }, USER);
  assert.equal(error?.code, "conflict");
  assert.equal(it.machine.read(TEA), `Save ${saves}\n`);
  assert.doesNotMatch(it.machine.git("log", "--patch", "--", TEA), /Ours/);
});

Deno.test("a commit made during a write stays in the history", async () => {
  await using it = inProcessBrain({ [TEA]: "One\n" });
  const theirs = it.machine.git("commit-tree", "HEAD^{tree}", "-p", "HEAD", "-m", "Theirs");
  beforeGit(it.brain, "update-ref", () => it.machine.git("update-ref", "HEAD", theirs));
  assert.equal((await it.call("write_page", APPEND)).changed, true);
  assert.equal(it.machine.git("rev-parse", "HEAD^"), theirs);
});

Deno.test(needs("permissions", "an edit keeps the file's permissions, on disk and in git"), async () => {
  await using it = inProcessBrain({ [TEA]: "One\n" });
  Deno.chmodSync(`${it.machine.root}/${TEA}`, 0o700);
  it.machine.git("commit", "-qam", "Executable");
  await it.call("write_page", APPEND);
  assert.equal(Deno.statSync(`${it.machine.root}/${TEA}`).mode & 0o777, 0o700);
  assert.match(it.machine.git("ls-tree", "HEAD", TEA), /^100755/);
});

Deno.test(
  needs("symlinks", "nothing is removed from a folder that turned into a link at the last moment"),
  async () => {
    await using it = inProcessBrain({ "wiki/box/tea.md": "One\n" });
    const { root, home } = it.machine;
    lay(home, { "elsewhere/tea.md": "One\n" });
    beforeGit(it.brain, "update-ref", () => {
      Deno.removeSync(`${root}/wiki/box`, { recursive: true });
      Deno.symlinkSync(`${home}/elsewhere`, `${root}/wiki/box`);
    });
    assert.equal((await it.call("move", { from: "wiki/box/tea.md", to: TEA })).changed, true);
    assert.equal(Deno.readTextFileSync(`${home}/elsewhere/tea.md`), "One\n");
  },
);

Deno.test("nothing is committed during an unfinished git command, off a branch, or with no repository", async () => {
  await using it = inProcessBrain({ [TEA]: "One\n" });
  const { machine } = it;
  const before = machine.state();
  async function assertRefused(message) {
    assert.match((await it.call("write_page", APPEND)).error?.message ?? "", message);
    await assert.rejects(setConfigSection(it.brain, "embedding", { model: "other" }), message);
  }

  const commands = { MERGE_HEAD: "merge", CHERRY_PICK_HEAD: "cherry-pick", REVERT_HEAD: "revert" };
  for (const [file, command] of Object.entries(commands)) {
    machine.write({ [`.git/${file}`]: before.head });
    await assertRefused(new RegExp(`middle of a git ${command}`));
    Deno.removeSync(`${machine.root}/.git/${file}`);
  }
  machine.git("switch", "-q", "--detach");
  await assertRefused(/HEAD is detached/);
  assert.deepEqual(machine.state(), before);

  Deno.removeSync(`${machine.root}/.git`, { recursive: true });
  await assertRefused(/no git repository/);
});

Deno.test("a write that a power cut left incomplete is dropped, and so is one that a merge has overtaken", async () => {
  const damages = {
    "the new text is lost": (_, { folder, record }) => Deno.removeSync(`${folder}/${record.stage}/${TEA}`),
    "the commit is lost": ({ root }, { record: { commit } }) =>
      Deno.removeSync(`${root}/.git/objects/${commit.slice(0, 2)}/${commit.slice(2)}`),
    "a merge has begun": (machine, { record }) => machine.write({ ".git/MERGE_HEAD": record.parent }),
  };
  for (const [name, damage] of Object.entries(damages)) {
    await using it = inProcessBrain({ [TEA]: "One\n" });
    const before = it.machine.state();
    const journal = await interruptedWrite(it.brain, () => it.call("write_page", APPEND));
    damage(it.machine, journal);
    await asWriter(it.brain, () => Promise.resolve());
    assert.deepEqual(it.machine.state(), before, name);
    assert.throws(() => Deno.statSync(journal.folder), Deno.errors.NotFound, name);
  }
});

Deno.test("a write that fails after HEAD has moved is taken back, even when the way back fails too", async () => {
  await using it = inProcessBrain({ [TEA]: "One\n" });
  it.brain.markStale = () => assert.fail("The checkout fails here, before git's index is updated.");
  assert.equal((await it.call("write_page", APPEND)).error?.code, "internal");
  delete it.brain.markStale;
  await asWriter(it.brain, () => Promise.resolve());
  assert.equal(it.machine.read(TEA), "One\n");
  assert.equal(it.machine.git("status", "--short"), "");
});
