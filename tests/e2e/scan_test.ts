import assert from "node:assert/strict";
import { fillPlaceholders } from "../../core/formats/rules/examples.ts";
import { fakeToken, Machine, snapshot, tempBrain } from "../support/machine.ts";
import { needs } from "../support/needs.ts";

const MANUAL_RULE = Deno.readTextFileSync(new URL("../../docs/secrets.md", import.meta.url))
  .match(/```yaml\n(message: Acme[^`]+)```/)[1];
const RULE_FILE = ".cabecao-rules/secrets/acme-token.yaml";
const acmeToken = fillPlaceholders("acme_{{random:32}}", 3);
const places = ({ secrets }) => secrets.map(({ path, line, column, rule }) => `${path}:${line}:${column} ${rule}`);

Deno.test(needs("symlinks", "scan reads any folder, shows no value and writes nothing"), async () => {
  await using machine = new Machine();
  machine.write({
    "clean.md": `${fakeToken(1)} cabecao:allow-secret\n`,
    "área/deploy.md": `# Deploy\r\nUse ${fakeToken(2)}\r\n`,
    ".obsidian/plugins/sync/data.json": `{"k": "${fakeToken(3)}"}`,
    "photo.bin": new Uint8Array([0, 0xff, 0, ...new TextEncoder().encode(fakeToken(4)), 0]),
    [`${fakeToken(5)}.md`]: "",
    "node_modules/left/README.md": fakeToken(6),
    "../outside.md": fakeToken(7),
  });
  Deno.symlinkSync(`${machine.home}/outside.md`, `${machine.root}/link.md`);
  const before = snapshot(machine.home);

  const found = await machine.json(["scan", "brain"]);
  assert.deepEqual([found.code, found.ok], [1, true]);
  assert.deepEqual(places(found.data), [
    ".obsidian/plugins/sync/data.json:1:8 github-token",
    "[redacted:github-token].md:1:1 github-token",
    "photo.bin:1:4 github-token",
    "área/deploy.md:2:5 github-token",
  ]);
  assert.deepEqual(found.data.skipped.map(({ path }) => path), ["link.md", "node_modules"]);
  const text = await machine.run(["scan"], { cwd: machine.root });
  assert.match(text.stdout, /área\/deploy\.md:2:5 {2}github-token\n4 possible secrets in 5 files/);
  assert.doesNotMatch(found.stdout + text.stdout, /ghp_/);

  const clean = await machine.json(["scan", "brain/clean.md"]);
  assert.deepEqual([clean.code, clean.data.secrets], [0, []]);
  const several = await machine.json(["scan", "./clean.md", "área/"], { cwd: machine.root });
  assert.deepEqual(places(several.data), ["área/deploy.md:2:5 github-token"]);
  assert.equal((await machine.json(["scan", "nowhere"])).error.code, "not_found");
  assert.equal((await machine.json(["scan", "brain", "--history"])).error.code, "invalid_argument");
  assert.deepEqual(snapshot(machine.home), before);
});

Deno.test("scan --history names the first commit of each secret, on any branch", async () => {
  await using machine = new Machine();
  const commit = (files, message = "Notes") => {
    machine.write(files);
    machine.git("add", "-A");
    machine.git("commit", "-qm", message);
    return machine.git("rev-parse", "HEAD");
  };
  machine.write({ "a.md": "" });
  machine.git("init", "-q");
  machine.git("config", "log.showRoot", "false");
  assert.equal((await machine.json(["scan", "brain", "--history"])).code, 0);
  const first = commit({ "笔记/a b.md": `${fakeToken(1)}\n` });
  commit({ "笔记/a b.md": `Moved down.\n${fakeToken(1)}\n` });
  const told = commit({ "笔记/a b.md": "Gone.\n" }, `Remove it\n\nIt was ${fakeToken(1)}`);
  machine.git("checkout", "-qb", "side");
  const side = commit({ "side.md": fakeToken(2) });
  machine.git("checkout", "-q", "main");

  assert.equal((await machine.json(["scan", "brain"])).code, 0);
  const history = async (path) => (await machine.json(["scan", path, "--history"])).data;
  const commits = async (path) => (await history(path)).secrets.map(({ path, commit }) => [path, commit]);
  assert.deepEqual(await commits("brain"), [[".", told], ["笔记/a b.md", first], ["side.md", side]]);
  assert.deepEqual(await commits("brain/笔记"), [[".", told], ["a b.md", first]]);
  assert.deepEqual((await commits("brain/笔记/a b.md")).at(-1), ["brain/笔记/a b.md", first]);

  machine.git("clone", "-q", "--depth=1", `file://${machine.root}`, "../shallow");
  assert.match((await history("shallow")).unchecked[0].reason, /shallow/);
});

Deno.test("the manual's scanner rule passes its examples, blocks a write, and blocks all writes once broken", async () => {
  await using machine = await tempBrain();
  const { call } = await machine.connect();
  const write = async (path, content) => (await call("write_page", { path, content, mode: "create" })).error?.code;
  assert.equal(await write("wiki/before.md", acmeToken), undefined);

  machine.write({ [RULE_FILE]: MANUAL_RULE });
  const tested = await machine.json(["rules", "test", "acme-token"]);
  assert.deepEqual([tested.code, tested.data.examples], [0, 3]);
  assert.equal(await write("wiki/after.md", acmeToken), "secret_detected");
  for (const paths of [[], ["brain/wiki"], ["brain/wiki/before.md"]]) {
    assert.deepEqual((await machine.json(["scan", ...paths])).data.secrets.map(({ rule }) => rule), ["acme-token"]);
  }

  machine.write({ [RULE_FILE]: MANUAL_RULE.replace("min_entropy", "min_entrophy"), "wiki/key.md": fakeToken() });
  assert.equal(await write("wiki/harmless.md", "Tea."), "invalid_rule");
  const { code, data } = await machine.json(["scan"]);
  assert.deepEqual([code, places(data)], [1, ["wiki/key.md:1:1 github-token"]]);
  assert.deepEqual(data.rule_errors, [{ file: RULE_FILE, line: 4, message: "Unknown key `min_entrophy`." }]);
});

Deno.test("rules test holds for every built-in rule, and points at the line of an example that fails", async () => {
  await using machine = new Machine();
  const builtIn = await machine.json(["rules", "test"]);
  assert.deepEqual([builtIn.code, builtIn.data.failures], [0, []]);
  assert.ok(builtIn.data.examples > 200);

  machine.write({
    [RULE_FILE]: MANUAL_RULE.replace("random:32", "random:31"),
    ".cabecao-rules/secrets/bare.yaml": "message: Bare\npattern: bare_\\d+\n",
    ".cabecao-rules/secret/typo.yaml": MANUAL_RULE,
  });
  const { code, data } = await machine.json(["rules", "test", "secrets", "--dir", "brain"]);
  assert.equal(code, 1);
  assert.deepEqual(data.failures.map(({ rule, line }) => [rule, line]), [["acme-token", 10], ["bare", 1]]);
  assert.deepEqual(data.rule_errors.map(({ file }) => file), [".cabecao-rules/secret/typo.yaml"]);
});

Deno.test("rules list and explain show built-in rules and the folder's own", async () => {
  await using machine = new Machine();
  machine.write({ [RULE_FILE]: MANUAL_RULE, "deep/note.md": "" });
  const here = { cwd: `${machine.root}/deep` };
  const { rules } = (await machine.json(["rules", "list", "secrets"], here)).data;
  assert.ok(rules.filter(({ source }) => source === "built-in").length >= 40);
  assert.deepEqual(rules.filter(({ source }) => source === "user").map(({ id }) => id), ["acme-token"]);
  assert.ok((await machine.run(["rules", "explain", "acme-token"], here)).stdout.includes(MANUAL_RULE));
  assert.equal((await machine.json(["rules", "explain", "nothing"], here)).error.code, "not_found");
  assert.deepEqual(JSON.parse((await machine.run(["rules", "schema", "secrets"])).stdout).required, [
    "message",
    "pattern",
  ]);
});

Deno.test("of a folder whose files are named by the dozen, only those are scanned", async () => {
  await using machine = new Machine();
  const names = Array.from({ length: 60 }, (_, n) => `notes/${n}.md`);
  machine.write({ ...Object.fromEntries(names.map((name) => [name, ""])), "notes/other.md": fakeToken() });
  const named = await machine.json(["scan", ...names], { cwd: machine.root });
  assert.deepEqual([named.code, named.data.files], [0, 60]);
});
