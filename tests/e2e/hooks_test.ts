import assert from "node:assert/strict";
import { note, TEA, TEA_PROMPT } from "../support/hooks.ts";
import { lay, Machine, snapshot, tempBrain } from "../support/machine.ts";
import { needs } from "../support/needs.ts";

const SETTINGS = ".claude/settings.json";
let sessions = 0;

function prompt(fields: object = {}): string {
  const event = { hook_event_name: "UserPromptSubmit", session_id: `s${sessions++}`, prompt: TEA_PROMPT };
  return JSON.stringify({ ...event, ...fields });
}

async function hookFindings(machine: Machine): Promise<string> {
  const { data } = await machine.json(["doctor", "--offline"]);
  return data.checks.map(({ status, message, fix }) => `${status}: ${message} ${fix ?? ""}`).join("\n");
}

Deno.test("a hook exits with 0 and prints nothing, whatever is wrong, and doctor tells of it", async () => {
  await using machine = await tempBrain({ "memory/facts/tea.md": note(TEA) });
  const quiet = { code: 0, stdout: "", stderr: "" };
  const mistakes = [[], ["emacs"], ["codex", "--brain", "none"], ["codex", "--json", "--what"]];
  for (const words of mistakes) assert.deepEqual(await machine.run(["hook", ...words], { input: prompt() }), quiet);
  assert.deepEqual(await machine.run(["--what", "hook", "codex"]), quiet);
  assert.deepEqual(await machine.run(["hook", "claude-code"], { input: new Uint8Array([0xff, 0x7d]) }), quiet);

  const silent = machine.spawn(["hook", "copilot"]);
  assert.equal((await silent.output()).code, 0);
  await silent.stdin.close();
  const findings = await hookFindings(machine);
  assert.match(findings, /warning: Codex's hook last failed at .*Unknown option '--what'/);
  assert.match(findings, /warning: Claude Code's hook last failed at .*not a JSON object/);
  assert.match(findings, /warning: Copilot CLI's hook last failed at .*ran out of time/);
});

Deno.test(
  needs("terminal", "the installed command gives a memory, as to an agent, while the writer's lock is held"),
  async () => {
    await using machine = await tempBrain({
      "memory/facts/tea.md": note(TEA),
      "memory/facts/h.md": note(`${TEA} hush`),
    });
    await machine.terminal(["hide", "memory/facts/h.md"]);
    await machine.run(["install-client", "claude-code"]);
    const { command } = JSON.parse(Deno.readTextFileSync(`${machine.home}/${SETTINGS}`)).hooks.Stop[0].hooks[0];
    using lock = Deno.openSync(`${machine.root}/.cabecao/writer`, { write: true, create: true });
    lock.lockSync(true);
    machine.write({ ".cabecao/journal/write/record.json": "{}" });
    lay(machine.home, { "event.json": prompt({ tool_response: "x".repeat(300_000) }) });
    const { screen } = await machine.shell(`${command} < event.json`);
    assert.match(JSON.parse(screen).hookSpecificOutput.additionalContext, /degrees$/);
    assert.doesNotMatch(screen, /hush/);
    assert.match(machine.read(".cabecao/audit.jsonl"), /"actor":"agent:claude-code","tool":"hook"/);
  },
);

Deno.test("the plugin and an entry never both fire, and Cursor does not run Claude Code's", async () => {
  await using machine = await tempBrain({ "memory/facts/tea.md": note(TEA) });
  const fires = async (flags: string[], env?: object) =>
    (await machine.run(["hook", "claude-code", ...flags], { input: prompt(), env })).stdout !== "";
  assert.ok(await fires(["--plugin"]));
  assert.ok(!await fires([], { CURSOR_VERSION: "1" }));
  await machine.run(["install-client", "claude-code"]);
  assert.deepEqual([await fires(["--plugin"]), await fires([])], [false, true]);

  const withPlugin = '{"enabledPlugins": {"cabecao@cabecao": true}}';
  lay(machine.home, { [SETTINGS]: withPlugin });
  assert.match((await machine.run(["install-client", "claude-code"])).stdout, /plugin has the hooks/);
  assert.equal(Deno.readTextFileSync(`${machine.home}/${SETTINGS}`), withPlugin);
});

Deno.test("init adds hooks unless told not to, and removing gives each file back", async () => {
  await using machine = new Machine();
  lay(machine.home, {
    [SETTINGS]: '{\r\n\t"hooks": { "Stop": [ ] } // Mine\r\n}',
    ".gemini/settings.json": '{ "hooks": {\n} }',
    ".cursor/hooks.json": '{"hooks":{"stop":[{"command":"say done"}]}}',
    ".config/opencode/opencode.json": "{}",
    ".copilot/config.json": "{}",
  });
  const mine = () => Object.entries(snapshot(machine.home)).filter(([path]) => !/^brain|\.bak$|cabecao\//.test(path));
  const before = mine().sort();
  const bare = await machine.json(["init", "--dir", machine.root, "--no-hooks"]);
  assert.ok(bare.data.clients.every(({ hooks }) => hooks === undefined));
  const { stdout } = await machine.run(["init", "--dir", machine.root]);
  for (const title of ["Claude Code", "Cursor", "Gemini CLI", "OpenCode", "Copilot CLI"]) {
    assert.match(stdout, new RegExp(`${title} hooks +added`));
  }
  assert.equal((await machine.run(["install-client", "--remove"])).code, 0);
  assert.deepEqual(mine().sort(), before);
});

Deno.test("doctor names a client that waits for trust, shows the last run, and offers the new flags", async () => {
  await using machine = await tempBrain();
  const older = JSON.parse((await machine.run(["install-client", "cursor", "--print"])).stdout);
  const { args } = older.mcpServers.cabecao;
  args.splice(args.indexOf("mcp") + 1);
  lay(machine.home, { ".cursor/mcp.json": JSON.stringify(older) });
  await machine.run(["install-client", "codex", "gemini"]);
  const waiting = await hookFindings(machine);
  assert.match(waiting, /warning: Cursor starts cabecao, without `--format lines --scope auto`.*install-client cursor/);
  assert.match(waiting, /warning: Codex is waiting for you to trust/);
  assert.match(waiting, /warning: Gemini CLI has run no hook yet.*trust the folder/);

  const approvals = ["session_start", "user_prompt_submit", "post_tool_use", "stop", "session_end"]
    .map((event) => `[hooks.state."${machine.home}/.codex/hooks.json:${event}:0:0"]\ntrusted_hash = "x"\n`);
  Deno.writeTextFileSync(`${machine.home}/.codex/config.toml`, approvals.join(""), { append: true });
  await machine.run(["hook", "gemini"], { input: prompt({ hook_event_name: "BeforeAgent" }) });
  const trusted = await hookFindings(machine);
  assert.doesNotMatch(trusted, /trust/);
  assert.match(trusted, /ok: Gemini CLI last ran BeforeAgent at \d{4}/);
});
