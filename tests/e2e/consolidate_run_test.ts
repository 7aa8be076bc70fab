import assert from "node:assert/strict";
import {
  call,
  create,
  FINISH,
  HAS_BUBBLEWRAP,
  patch,
  startRun,
  TEA,
  until,
  withAgent,
} from "../support/consolidate.ts";
import { snapshot } from "../support/machine.ts";
import { needs } from "../support/needs.ts";

/** The stand-in agent is a script that starts with `#!`. */
function test(name, fn, lacksContainer = false) {
  const options = lacksContainer ? { name: `${name} (needs bubblewrap)`, ignore: true } : needs("shell", name);
  Deno.test(options, fn);
}

const RUN = ["consolidate", "--run"];
const WRITES = [create("wiki/water.md", "Filter it."), patch("wiki/tea.md", "2 minutes", "3 minutes")];

test("a finished run is one commit, which one command undoes", async () => {
  await using machine = await withAgent([...WRITES, FINISH]);
  const before = machine.state();
  const { code, data } = await machine.json(RUN);
  assert.equal(code, 0, machine.log());
  assert.equal(machine.git("rev-parse", "HEAD^", data.restore_point), `${before.head}\n${before.head}`);
  assert.match(machine.git("log", "-1", "--format=%b"), /^add note: water\nupdate note: tea\n\nCabecao-Op: /);
  assert.match(machine.git("log", "-1"), /Cabecao-Client: claude-code/);
  assert.equal(Deno.statSync(data.log).mode & 0o777, 0o600);
  assert.deepEqual([machine.git("status", "--porcelain"), machine.processes()], ["", []]);

  assert.equal((await machine.run([...data.undo.split(" ").slice(1), "--as", "claude-code"])).code, 0);
  assert.deepEqual(snapshot(machine.root), before.files);
});

for (const contained of [true, false]) {
  const where = contained ? "in the container" : "with no container";
  const skip = contained && !HAS_BUBBLEWRAP;

  test(`${where}, an agent that ends badly leaves no process and no change`, async () => {
    await using machine = await withAgent([], { contained });
    const before = snapshot(machine.root);
    const endings = [["agent_failed", [FINISH, ["crash"]]], ["not_finished", [["exit", 0]]]];
    for (const [reason, ending] of endings) {
      machine.plan([...WRITES, ["leaveHelpers"], ...ending]);
      const { code, data, stderr } = await machine.json(RUN);
      assert.deepEqual([code, data.reason, data.not_reverted], [1, reason, []], machine.log());
      assert.ok(data.reverted > 0);
      assert.equal(stderr.includes("runs without a container"), !contained);
      assert.deepEqual([snapshot(machine.root), machine.processes()], [before, []]);
    }
  }, skip);

  test(`${where}, pause ends an agent that ignores SIGTERM, and the revert is not paused`, async () => {
    await using machine = await withAgent([...WRITES, ["leaveHelpers"], ["ignoreSigterm"], ["wait"]], { contained });
    const before = snapshot(machine.root);
    const { result } = startRun(machine);
    await machine.waiting();
    assert.ok(machine.processes().length >= 5);
    await machine.run(["pause"]);
    const { code, data } = await result;
    assert.deepEqual([code, data.reason, data.reverted], [1, "paused", 2]);
    assert.deepEqual([snapshot(machine.root), machine.processes()], [before, []]);
    assert.equal((await machine.json(RUN)).error.code, "paused");
  }, skip);

  test(`${where}, a run whose own process was killed is reverted by the next command`, async () => {
    await using machine = await withAgent([...WRITES, ["wait"]], { contained });
    const before = snapshot(machine.root);
    const { child, result } = startRun(machine);
    await machine.waiting();
    assert.equal((await machine.json(RUN)).error.code, "locked");
    assert.match(machine.read("wiki/tea.md"), /3 minutes/, "a live run was taken for a dead one");
    child.kill("SIGKILL");
    await result;
    await until(() => machine.processes().length === 0, "the agent outlived its run");
    const { data } = await machine.json(["read", "wiki/tea.md"]);
    assert.deepEqual([data.note.content, snapshot(machine.root)], [TEA, before]);
    assert.match(machine.log(), /its process was killed/);
    assert.deepEqual([...Deno.readDirSync(`${machine.root}/.cabecao/journal`)], []);
  }, skip);
}

test("an agent that hangs is ended at the time limit", async () => {
  await using machine = await withAgent([...WRITES, ["wait"]]);
  const before = snapshot(machine.root);
  const { code, stdout } = await machine.run([...RUN, "--timeout", "0.04"]);
  assert.equal(code, 1);
  assert.match(stdout, /timed out/);
  assert.deepEqual([snapshot(machine.root), machine.processes()], [before, []]);
});

async function editMeanwhile(machine) {
  await machine.waiting();
  machine.write({ "wiki/tea.md": machine.read("wiki/tea.md").replace("6 minutes", "7 minutes") });
  assert.ok((await machine.json(["write", "wiki/cocoa.md", "Whisk it.", "--as", "other"])).ok);
}

test("the user's edits and another agent's writes survive the finish", async () => {
  await using machine = await withAgent([...WRITES, ["wait"], create("wiki/mate.md", "Share it."), FINISH]);
  const { result } = startRun(machine);
  await editMeanwhile(machine);
  const theirs = machine.git("rev-parse", "HEAD");
  machine.release();
  const { code, data } = await result;
  assert.deepEqual([code, data.commits, machine.git("rev-parse", "HEAD^")], [0, 3, theirs]);
  assert.match(machine.read("wiki/tea.md"), /3 minutes[^]*7 minutes/);
  assert.match(machine.read("wiki/cocoa.md"), /Whisk it/);
});

test("they survive the revert after Ctrl-C too, and what cannot be taken back is named", async () => {
  const plan = [...WRITES, create("wiki/mate.md", "Share it."), patch("wiki/coffee.md", "fresh", "fine"), ["wait"]];
  await using machine = await withAgent(plan);
  const { child, result } = startRun(machine);
  await editMeanwhile(machine);
  const coffee = machine.read("wiki/coffee.md").replace("fine", "very fine");
  machine.write({ "wiki/coffee.md": coffee, "wiki/mate.md": machine.read("wiki/mate.md") + "Mine.\n" });
  child.kill("SIGINT");
  const { code, data } = await result;
  assert.deepEqual([code, data.reason], [1, "interrupted"]);
  assert.deepEqual(data.not_reverted.map(({ path }) => path).sort(), ["wiki/coffee.md", "wiki/mate.md"]);
  assert.equal(machine.read("wiki/tea.md"), TEA.replace("6 minutes", "7 minutes"));
  assert.equal(machine.read("wiki/coffee.md"), coffee);
  assert.match(machine.read("wiki/mate.md"), /Mine/);
  assert.match(machine.read("wiki/cocoa.md"), /Whisk it/);
  assert.ok(!("wiki/water.md" in snapshot(machine.root)));
});

test("the agent gets its flags, an empty folder, and none of the other variables", async () => {
  await using machine = await withAgent([["introduce"], FINISH], { contained: false });
  // As a version manager installs it: a link to one program for all, which goes by the name that it is called by.
  const bin = `${machine.home}/bin`;
  Deno.writeTextFileSync(
    `${bin}/shim`,
    `#!/bin/sh\n[ "\${0##*/}" = codex ] && exec env -u PWD -u SHLVL -u _ ${bin}/claude "$@"\n`,
    { mode: 0o755 },
  );
  Deno.removeSync(`${bin}/codex`);
  Deno.symlinkSync("shim", `${bin}/codex`);
  const key = crypto.randomUUID();
  const env = { OPENAI_API_KEY: key, ANTHROPIC_API_KEY: "other", SSH_AUTH_SOCK: "x", CABECAO_BRAIN: machine.root };
  const { code, data } = await machine.json([...RUN, "--agent", "codex", "--model", "small"], { env });
  assert.deepEqual([code, data.changed], [0, false], machine.log());
  const [seen] = machine.reports();
  assert.deepEqual(Object.keys(seen.env).sort(), [
    ...["AI_AGENT", "CABECAO_CONSOLIDATION", "CODEX_API_KEY", "CODEX_HOME", "HOME", "LANG", "OPENAI_API_KEY", "PATH"],
    ...["TEMP", "TMPDIR"],
  ]);
  assert.deepEqual([seen.env.CODEX_API_KEY, machine.log().includes(key)], ["[key]", false]);
  assert.match(seen.args.join(" "), /^exec .*--sandbox read-only .*--model small .*--disable shell_tool .* -$/);
  assert.ok(seen.prompt.includes(data.consolidation_id));
  assert.deepEqual(seen.files, []);
  assert.throws(() => Deno.statSync(seen.cwd), Deno.errors.NotFound);
});

test("in the container the agent sees its login, and neither the brain nor the rest of the home", async () => {
  await using machine = await withAgent([]);
  const { home, root } = machine;
  const login = `${home}/.claude/.credentials.json`;
  machine.write({ "../.claude/.credentials.json": "{}", "../.claude/history.jsonl": "{}" });
  const hidden = [`${root}/wiki/tea.md`, `${root}/.git/HEAD`, `${home}/.gitconfig`, `${home}/.claude/history.jsonl`];
  machine.plan([
    ["read", login, ...hidden, `${home}/.config/cabecao/config.json`],
    ["write", `${root}/wiki/new.md`, `${home}/bin/plan.json`],
    ["text", "/proc/self/status"],
    ["text", "/proc/self/limits"],
    ["text", "/proc/self/mounts"],
    ["text", "/proc/1/environ"],
    call("read", { path: "wiki/tea.md" }),
    FINISH,
  ]);
  const { code, data } = await machine.json(RUN, { env: { MY_OWN: "x" } });
  assert.deepEqual([code, data.container], [0, "bubblewrap"], machine.log());
  const [readable, writable, status, limits, mounts, environ, read] = machine.reports();
  assert.deepEqual([readable, writable], [[login], []]);
  assert.match(status, /^Pid:\t\d\n[^]*CapEff:\t0+\n/m);
  assert.match(limits, /Max processes +1024 /);
  assert.match(mounts, /^\S+ \/ \S+ ro/m);
  assert.ok(environ.includes("CABECAO_CONSOLIDATION=") && !environ.includes("MY_OWN"));
  assert.equal(read.note.content, TEA);
}, !HAS_BUBBLEWRAP);

test("what the user allows beforehand is all that the agent may do", async () => {
  const forget = (id) => call("forget", { id });
  await using machine = await withAgent([]);
  const attempts = [
    forget("memory/rules/tests.md"),
    call("move", { from: "wiki/tea.md", to: "memory/_archive/tea.md" }),
    patch("memory/rules/tests.md", "first", "last"),
    forget("wiki/coffee.md"),
  ];
  machine.plan([...attempts, FINISH]);
  const outcomes = () => machine.reports().slice(0, 4).map(({ error, approval }) => error?.code ?? approval);
  const no = "human_only";
  for (const flag of ["--allow-forget", "--allow-elevated"]) assert.equal((await machine.run([...RUN, flag])).code, 4);

  const { code, screen } = await machine.terminal([...RUN, "--allow-forget"]);
  assert.deepEqual([code, outcomes()], [0, [no, no, no, "policy"]]);
  assert.match(screen, /forget note: coffee[^]*Undo with: cabecao undo --session c_/);
  assert.match(machine.git("log", "-1"), /Cabecao-Approved: policy/);

  await machine.terminal([...RUN, "--allow-elevated"]);
  assert.deepEqual(outcomes(), [no, no, "policy", no]);
});

test("a run that cannot be made safe is refused, and a dry run starts nothing", async () => {
  await using machine = await withAgent([FINISH]);
  const before = machine.state();
  const refusal = async (...args) => (await machine.json([...RUN, ...args])).error.message;
  assert.match(await refusal("--agent", "codex"), /only with an API key/);
  assert.match(await refusal("--agent", "antigravity"), /terms/);
  assert.match(await refusal("--model=--bare"), /not a model/);
  await machine.terminal(["mode", "work-along"]);
  assert.match(await refusal(), /work-along/);

  const key = crypto.randomUUID();
  const { data, stdout } = await machine.json([...RUN, "--dry-run"], { env: { ANTHROPIC_API_KEY: key } });
  assert.match(data.command.join(" "), /claude -p --restricted --tools {2}--strict-mcp-config/);
  assert.doesNotMatch(data.command.join(" "), /dangerous|bypass|--model/);
  assert.ok(data.environment.includes("ANTHROPIC_API_KEY") && !stdout.includes(key));
  assert.deepEqual([machine.state(), machine.git("tag"), machine.runId()], [before, "", undefined]);
});
