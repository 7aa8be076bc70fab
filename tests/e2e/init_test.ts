import assert from "node:assert/strict";
import { fakeToken, lay, Machine, snapshot, tempBrain } from "../support/machine.ts";

const init = (machine, ...args) => machine.json(["init", "--no-clients", ...args]);
const exists = (path) => {
  try {
    return Boolean(Deno.lstatSync(path));
  } catch {
    return false;
  }
};

Deno.test("init makes ~/cabecao the default brain, with no git identity set", async () => {
  await using machine = new Machine();
  machine.root = `${machine.home}/cabecao`;
  lay(machine.home, { ".gitconfig": "[commit]\ngpgsign = true\n" });
  const env = { CABECAO_CONFIG_DIR: `${machine.home}/settings` };
  lay(machine.home, { "settings/config.json": '\ufeff{"mine": 1}' });
  assert.equal(
    (await machine.json(["init", "--no-clients", "--machine", "Léa's laptop"], { env })).data.action,
    "created",
  );
  const settings = JSON.parse(Deno.readTextFileSync(`${machine.home}/settings/config.json`));
  assert.deepEqual(settings, { mine: 1, machine: "Lea-s-laptop", defaultBrain: machine.root });
  assert.equal((await machine.json(["remember", "Text."], { env })).code, 0);
  assert.match(machine.git("log", "-1"), /Author: cabecao [^]*Cabecao-Machine: Lea-s-laptop/);
  assert.equal(machine.git("status", "--short"), "");
  assert.equal((await init(machine)).data.action, "existing");
});

Deno.test("adoption changes no note, takes no name of the user's, and commits nothing of theirs", async () => {
  await using machine = new Machine();
  const files = { "Index.md": "My index\n", "log.md": "My log\n", "AGENTS.md": "My agents\n", "a.md": "A\r\n" };
  machine.write(files);
  machine.git("init", "-q");
  machine.git("add", "-A");
  machine.git("commit", "-qm", "Notes");
  machine.write({ "a.md": "Staged\n", "draft.md": "Untracked\n" });
  machine.git("add", "a.md");
  const before = snapshot(machine.root);
  assert.equal((await init(machine, "--dir", machine.root)).data.action, "adopted");
  assert.partialDeepStrictEqual(snapshot(machine.root), before);
  assert.partialDeepStrictEqual(JSON.parse(machine.read(".cabecao.json")), {
    noteDirs: ["."],
    indexMd: "cabecao-index.md",
    logMd: "cabecao-log.md",
  });
  assert.equal((await machine.json(["search", "index"])).data.hits[0].path, "Index.md");
  assert.equal(machine.git("status", "--short"), "M  a.md\n?? draft.md");
});

Deno.test("a plain folder is adopted, and a file with a secret stays out of git", async () => {
  await using machine = new Machine();
  machine.write({ "a.md": "A\n", "keys.md": `${fakeToken()}\n` });
  const { data, stdout } = await init(machine, "--dir", "brain");
  assert.match(data.warnings[0], /1 file may hold a secret/);
  assert.ok(!stdout.includes(fakeToken()));
  assert.equal(machine.git("status", "--short"), "?? keys.md");
});

Deno.test("an empty remote becomes a brain, and one that has a brain is cloned", async () => {
  await using machine = await tempBrain();
  const remote = `${machine.home}/remote.git`;
  machine.git("init", "-q", "--bare", "--initial-branch=unused", remote);
  assert.partialDeepStrictEqual((await init(machine, remote, "--dir", "one")).data, {
    action: "created",
    remote,
    default: false,
  });
  machine.git("-C", remote, "branch", "-m", "unused", "notes");
  machine.git("-C", remote, "symbolic-ref", "HEAD", "refs/heads/unused");
  assert.equal((await init(machine, "remote.git", "--dir", "two")).data.action, "cloned");
  assert.deepEqual(snapshot(`${machine.home}/two`), snapshot(`${machine.home}/one`));
});

Deno.test("a refusal leaves nothing behind", async () => {
  await using machine = await tempBrain({ "notes/a.md": "A\n" });
  const { home } = machine;
  lay(home, {
    "code/README.md": "",
    "code/package.json": "{}",
    "code/index.js": "",
    "photos/a.jpg": "",
    "newer/.cabecao.json": '{"schemaVersion": 2}',
  });
  const before = snapshot(home);
  for (
    const [code, args] of [
      ["invalid_argument", ["--dir", "code"]],
      ["invalid_argument", ["--dir", "photos"]],
      ["invalid_argument", ["--dir", "brain/notes"]],
      ["invalid_config", ["--dir", "newer"]],
      ["invalid_path", ["--dir", "code/index.js"]],
      ["git_failed", [`${home}/nowhere.git`, "--dir", "deep/er/brain"]],
      ["git_failed", ["--dir", "deep", "--", "--upload-pack=touch pwned"]],
    ]
  ) assert.equal((await init(machine, ...args)).error?.code, code, args.join(" "));
  assert.deepEqual(snapshot(home), before);
  for (const path of ["deep", "code/.git", "code/.cabecao", "photos/.git", "newer/.git"]) {
    assert.ok(!exists(`${home}/${path}`), path);
  }
});

Deno.test("the brain is the flag's, else the variable's, else the folder's, else the default", async () => {
  await using machine = await tempBrain();
  const { home } = machine;
  for (const name of ["flag", "variable", "folder"]) await init(machine, "--dir", name);
  const used = async (args, options) =>
    (await machine.json(["status", ...args], options)).data.brain.slice(home.length + 1);
  const env = { CABECAO_BRAIN: `${home}/variable` };
  const cwd = `${home}/folder/wiki`;
  assert.deepEqual(
    [
      await used(["--brain", "~/flag"], { env, cwd }),
      await used([], { env, cwd }),
      await used([], { cwd }),
      await used([]),
    ],
    ["flag", "variable", "folder", "brain"],
  );
  assert.equal((await machine.json(["status", "--brain", home])).error.code, "not_a_brain");
  machine.write({ ".cabecao.json": '{"noteDirs": ["../out"]}' });
  assert.equal((await machine.json(["status"])).error.code, "invalid_config");
});
