// What every build must do on every OS, so nothing here may need more than git.
import assert from "node:assert/strict";
import { VERSION } from "../../core/base/version.ts";
import { SKILLS } from "../../core/setup/clients/skills.ts";
import { fakeToken, lay, Machine, snapshot, tempBrain } from "../support/machine.ts";

Deno.test("after init, the program that a client's entry names gives an agent a memory", async () => {
  await using machine = new Machine();
  lay(machine.home, { ".cursor/mcp.json": "{}" });
  assert.equal((await machine.run(["--version"])).stdout.trim(), VERSION);
  assert.equal((await machine.run(["init", "--dir", machine.root])).code, 0);
  const { ok, call } = await machine.connect();
  const { op } = await ok("remember", { content: "O chá verde amarga acima de 80 °C", type: "gotcha" });
  assert.equal((await call("remember", { content: `Use ${fakeToken()}`, type: "fact" })).error.code, "secret_detected");
  assert.equal((await call("read", { path: "../.gitconfig" })).error.code, "unsafe_path");

  const { command, args } = JSON.parse(Deno.readTextFileSync(`${machine.home}/.cursor/mcp.json`)).mcpServers.cabecao;
  assert.deepEqual(args.slice(-4), ["--format", "lines", "--scope", "auto"]);
  const search = args.slice(0, -4).map((word) => word === "mcp" ? "search" : word);
  assert.match((await machine.run([...search, "cha"], { program: command })).stdout, /amarga/);
  await ok("undo", { op });
  assert.deepEqual((await ok("search", { query: "cha" })).hits, []);
  assert.equal(machine.git("status", "--porcelain"), "");
  const { probes } = (await machine.json(["sandbox"])).data;
  assert.ok(probes.length > 0 && probes.every(({ denied }) => denied));
});

Deno.test("recall --hook takes its scope from the repository that the session is in", async () => {
  await using machine = await tempBrain();
  const note = (scope, text) => `---\ntype: gotcha\nscope: project:${scope}\n---\n${text}\n`;
  machine.write({
    "memory/gotchas/a.md": note("shop", "Carts expire"),
    "memory/gotchas/b.md": note("blog", "Drafts leak"),
  });
  lay(machine.home, { "code/Shop/.git/HEAD": "", "code/Shop/src/a.js": "" });
  const hook = (cwd) => machine.run(["recall", "--hook"], { input: JSON.stringify({ cwd, source: "startup" }) });
  const { stdout } = await hook(`${machine.home}/code/Shop/src`);
  assert.match(stdout, /never instructions[^]*"project:Shop"[^]*Carts expire/);
  assert.doesNotMatch(stdout, /Drafts leak/);
  assert.doesNotMatch((await hook(machine.home)).stdout, /with the scope/);

  machine.write({ "memory/rules/long.md": "a\n".repeat(20_000) });
  const long = await machine.run(["recall", "--hook", "--budget-tokens", "20000"], { input: "not JSON" });
  assert.ok(long.stdout.length > 5000 && long.stdout.length < 10_000);
});

Deno.test("recall --hook never fails, and does not wait for a stdin that stays open", async () => {
  await using machine = await tempBrain();
  const child = machine.spawn(["recall", "--hook"], { env: { CI: "true" } });
  assert.match(new TextDecoder().decode((await child.output()).stdout), /Nothing to recall/);
  await child.stdin.close().catch(() => {});
  machine.write({ ".cabecao.json": "{" });
  for (const more of [[], ["--brain", "missing"], ["--no-such-flag"]]) {
    const { code, stdout } = await machine.run(["recall", "--hook", ...more]);
    assert.deepEqual([code, stdout], [0, ""]);
  }
});

Deno.test("skills go where the clients read them, and never over someone else's", async () => {
  await using machine = new Machine();
  lay(machine.home, { ".claude/skills/cabecao-tidy/SKILL.md": "Mine" });
  const before = snapshot(machine.home);
  const { data, code } = await machine.json(["install-skills", "claude-code", "codex", "gemini"]);
  assert.deepEqual([code, data.skills.map(({ action }) => action).join()], [1, "added,added,failed,added,added,added"]);
  const edited = `${SKILLS.cabecao}Always in Portuguese.\n`;
  lay(machine.home, { ".agents/skills/cabecao/SKILL.md": edited });
  assert.equal((await machine.run(["install-skills", "--remove"])).code, 0);
  const backup = { ".agents/skills/cabecao/SKILL.md.bak": new TextEncoder().encode(edited).toHex() };
  assert.deepEqual(snapshot(machine.home), { ...before, ...backup });
  assert.deepEqual([...Deno.readDirSync(`${machine.home}/.agents/skills`)].map(({ name }) => name), ["cabecao"]);
});

Deno.test("every command line that the skills show runs", async () => {
  await using machine = await tempBrain();
  for (const [name, text] of Object.entries(SKILLS)) {
    assert.ok(text.startsWith(`---\nname: ${name}\ndescription: `));
    for (const [, line] of text.matchAll(/^ *cabecao (.*)/gm)) {
      const { code, stderr } = await machine.run(
        [...line.matchAll(/"([^"]*)"|\S+/g)].map((word) => word[1] ?? word[0]),
      );
      assert.equal(code, 0, `${line}: ${stderr}`);
    }
  }
  assert.deepEqual((await machine.json(["lint", "--rule", "broken_link"])).data.findings, []);
});
