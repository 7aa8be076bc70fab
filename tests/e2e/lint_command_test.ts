import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { parse } from "yaml";
import { executableName, platformOf } from "../../scripts/compile.ts";
import { BIN, fakeToken, lay, Machine, snapshot, tempBrain } from "../support/machine.ts";
import { needs } from "../support/needs.ts";

const inProject = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const places = ({ findings }) => findings.map(({ rule, path }) => `${rule} ${path}`);

function withVault(files) {
  const machine = new Machine();
  lay(`${machine.home}/vault`, files);
  return machine;
}

Deno.test("a plain folder is linted with no git, and nothing is written", async () => {
  await using machine = withVault({ "a.md": "Intro\n\nSee [[Tomatos]] \x1b[2J.\n", "Tomatoes.md": "" });
  const before = snapshot(machine.home);
  const { code, stdout } = await machine.run(["lint", "vault"]);
  assert.equal(code, 0);
  assert.match(
    stdout,
    /^a\.md:3:7: warning: .*\[broken_link\]\n {2}3 \| See \[\[Tomatos\]\].*\n {2}fix: Did you mean Tomatoes\.md\?/,
  );
  assert.match(stdout, /Not checked: agent_approved/);
  assert.ok(!stdout.includes("\x1b"));
  const strict = await machine.json(["lint", "--fail-on", "warning"], { cwd: `${machine.home}/vault` });
  assert.deepEqual([strict.code, strict.ok, strict.data.counts], [1, true, { error: 0, warning: 1, info: 0 }]);
  assert.equal((await machine.run(["lint", "vault", "--fail-on", "info", "--ignore", "a.md"])).code, 0);
  assert.deepEqual(snapshot(machine.home), before);
  assert.equal([...Deno.readDirSync(`${machine.home}/vault`)].length, 2);
});

Deno.test("mistakes in the call are errors with a next step", async () => {
  await using machine = withVault({ "a.md": "x" });
  const calls = [["nowhere"], ["vault/a.md"], ["vault", "--rule", "nope"], [
    "vault",
    "--baseline",
    "vault/a.md",
    "--update-baseline",
  ]];
  const results = await Promise.all(calls.map((args) => machine.json(["lint", ...args])));
  assert.deepEqual(results.map(({ error }) => error.code), [
    "not_found",
    "usage",
    "invalid_argument",
    "invalid_argument",
  ]);
  assert.equal(Deno.readTextFileSync(`${machine.home}/vault/a.md`), "x");
  assert.equal(JSON.parse((await machine.run(["lint", "nowhere", "--format", "json"])).stdout).error.code, "not_found");
});

Deno.test(needs("symlinks", "symbolic links are named and not followed"), async () => {
  await using machine = withVault({ "../outside/x.md": fakeToken(), "a.md": "" });
  Deno.symlinkSync("../outside/x.md", `${machine.home}/vault/x.md`);
  Deno.symlinkSync("../outside", `${machine.home}/vault/more`);
  assert.deepEqual(places((await machine.json(["lint", "vault"])).data), [
    "unreadable_note more",
    "unreadable_note x.md",
  ]);
});

Deno.test("a baseline hides old findings wherever their lines move, and no new one", async () => {
  await using machine = withVault({ "a.md": `[[old]]\n${fakeToken(1)}\n` });
  const lint = (...more) => machine.json(["lint", "vault", "--fail-on", "warning", "--baseline", "base.json", ...more]);
  const first = await lint();
  assert.deepEqual([first.code, first.data.baselined, first.data.baseline_written], [0, 2, true]);
  lay(machine.home, { "vault/a.md": `Top\n\n${fakeToken(1)}\n[[old]]\n` });
  assert.equal((await lint()).code, 0);
  lay(machine.home, { "vault/a.md": `${fakeToken(2)}\n[[old]] [[old]] [[new]]\n` });
  const later = await lint();
  assert.deepEqual([later.code, later.data.by_rule], [1, { secret: 1, broken_link: 2 }]);
  assert.equal((await lint("--update-baseline")).data.baselined, 4);
  lay(machine.home, { "base.json": (await machine.run(["lint", "vault", "--format", "json"])).stdout });
  assert.deepEqual((await lint()).data.findings, []);
});

Deno.test("annotations and SARIF have repository paths, and notes cannot forge either", async () => {
  await using machine = withVault({ "a, 50% é.md": "\n[x](a%0A::error::b%25.md)" });
  const github = await machine.run(["lint", "vault", "--format", "github", "--rule", "broken_link"]);
  assert.match(
    github.stdout,
    /^::warning file=vault\/a%2C 50%25 é\.md,line=2,col=5,title=broken_link::vault\/a, 50%25 é\.md:2: [^\n]*b%25\.md[^\n]*\n$/,
  );
  const { version, runs: [run] } = JSON.parse((await machine.run(["lint", "vault", "--format", "sarif"])).stdout);
  const [{ ruleId, level, locations: [{ physicalLocation }] }] = run.results;
  assert.deepEqual(
    [version, ruleId, level, physicalLocation.artifactLocation.uri, physicalLocation.region.startLine],
    ["2.1.0", "broken_link", "warning", "vault/a%2C%2050%25%20%C3%A9.md", 2],
  );
  assert.ok(run.tool.driver.rules.some(({ id }) => id === ruleId));
});

Deno.test("the manual's rule works as written", async () => {
  const [, path, rule] = /save this as `(.*?)`:\s+```yaml\n(.*?)```/s.exec(
    Deno.readTextFileSync(inProject("docs/lint.md")),
  )!;
  await using machine = withVault({ [path]: rule, "a.md": "---\ntype: decision\n---\n", "b.md": "" });
  assert.deepEqual(places((await machine.json(["lint", "vault"])).data), ["decision_cites_source a.md"]);
});

Deno.test(needs("shell", "the action's script and the pre-commit hook run"), async () => {
  await using machine = withVault({ "a.md": "[[x]]", "old notes/b.md": "[[x]]" });
  const inputs = {
    INPUT_EXECUTABLE: BIN,
    INPUT_FOLDER: "vault",
    INPUT_FAIL_ON: "warning",
    INPUT_IGNORE: "old notes\n",
  };
  const action = (env) =>
    machine.run([inProject(".github/actions/lint/run.sh")], { program: "bash", env: { ...inputs, ...env } });
  const { code, stdout } = await action({ INPUT_SARIF_FILE: "out.sarif" });
  assert.deepEqual([code, stdout.match(/file=[^,]*/g)], [1, ["file=vault/a.md"]]);
  assert.equal(JSON.parse(Deno.readTextFileSync(`${machine.home}/out.sarif`)).runs[0].results.length, 1);
  assert.match((await action({ INPUT_BASELINE: "missing.json" })).stdout, /baseline file is missing/);
  const [hook] = parse(Deno.readTextFileSync(inProject(".pre-commit-hooks.yaml")));
  const hooked = await machine.run([...hook.entry.split(" ").slice(1), ...hook.args], { cwd: `${machine.home}/vault` });
  assert.match(hooked.stdout, /2 warnings/);
});

Deno.test(needs("shell", "the action installs the release that names it"), async () => {
  await using machine = withVault({ "a.md": "[[x]]" });
  const [asset, program] = [executableName(platformOf()), `#!/bin/sh\nexec "${BIN}" "$@"\n`];
  const sum = new Uint8Array(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(program))).toHex();
  const release = "/owner/name/releases/download/v1.2.3";
  const files = { [`${release}/${asset}`]: program, [`${release}/SHA256SUMS`]: `${sum}  ${asset}\n` };
  await using server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, ({ url }) => {
    const body = files[new URL(url).pathname];
    return new Response(body, { status: body ? 200 : 404 });
  });
  const env = {
    CABECAO_SERVER: `http://127.0.0.1:${server.addr.port}`,
    CABECAO_REPOSITORY: "owner/name",
    GITHUB_ACTION_PATH: inProject(".github/actions/lint"),
    RUNNER_TEMP: `${machine.home}/runner temp`,
    ACTION_REF: "v1.2.3",
    INPUT_FOLDER: "vault",
  };
  const action = (more) =>
    machine.run([`${env.GITHUB_ACTION_PATH}/run.sh`], { program: "bash", env: { ...env, ...more } });
  const { code, stdout } = await action();
  assert.deepEqual([code, stdout.match(/file=[^,]*/g)], [0, ["file=vault/a.md"]]);
  const missing = await action({ INPUT_VERSION: "v9.9.9" });
  assert.deepEqual([missing.code, missing.stdout], [1, ""]);
});

Deno.test("with no folder named, a vault with rules of its own comes before the default brain", async () => {
  await using machine = await tempBrain();
  lay(`${machine.home}/vault`, { "sub/a.md": "[[x]]", ".cabecao-rules/lint/broken_link.yaml": "severity: error" });
  const own = await machine.json(["lint"], { cwd: `${machine.home}/vault/sub` });
  assert.deepEqual([own.code, places(own.data)], [1, ["broken_link sub/a.md"]]);
  assert.ok((await machine.run(["lint"], { cwd: machine.home })).stdout.endsWith(`Checked ${machine.root}.\n`));
});

Deno.test("in a brain, approvals come from the commits until they are undone", async () => {
  await using machine = await tempBrain();
  const { ok } = await machine.connect();
  assert.deepEqual((await ok("lint", {})).findings, []);
  const input = { type: "rule", title: "Ação", content: "Answer briefly." };
  const { confirm_token } = await ok("remember", input);
  const { op, path } = await ok("remember", { ...input, confirm_token });
  const approved = { rules: ["agent_approved"] };
  assert.deepEqual(places(await ok("lint", approved)), [`agent_approved ${path}`]);
  assert.deepEqual(places((await machine.json(["lint", "brain"])).data), [`agent_approved ${path}`]);
  const revert = (id, reverted) =>
    machine.git(
      "commit",
      "--allow-empty",
      "-m",
      `Undo\n\nundo\n\nCabecao-Op: ${id}\nCabecao-Client: cli\nCabecao-Reverts: ${reverted}`,
    );
  revert("u1", op);
  assert.deepEqual((await ok("lint", approved)).findings, []);
  revert("u2", "u1");
  assert.equal((await ok("lint", approved)).total, 1);

  machine.write({ "index.md": "[[gone]]", "wiki/many.md": "[[gone]]\n".repeat(2000) });
  const many = await ok("lint", { rules: ["broken_link"], limit: 0 });
  assert.deepEqual([many.total, many.truncated, JSON.stringify(many).length < 60_000], [2000, true, true]);

  Deno.renameSync(`${machine.root}/.git`, `${machine.home}/git`);
  const blind = await machine.json(["lint", "brain", "--rule", "agent_approved", "--fail-on", "info"]);
  assert.deepEqual([blind.code, blind.data.not_checked.map(({ rule }) => rule)], [1, ["agent_approved"]]);
});
