// A brain with a stand-in for the agent program, for the tests of unattended consolidation.
import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { namesIn, readText, sleep } from "../../core/base/files.ts";
import { lay, tempBrain } from "./machine.ts";

const decode = (bytes) => new TextDecoder().decode(bytes);

/** False when bubblewrap is not installed, or may not make namespaces here. */
export const HAS_BUBBLEWRAP = await Promise.try(() =>
  new Deno.Command("bwrap", { args: ["--unshare-all", "--ro-bind", "/", "/", "--proc", "/proc", "true"] }).output()
).then(({ success }) => success, () => false);

export const TEA = "# Tea\n\nGreen: 2 minutes.\n\nBlack: 4 minutes.\n\nHerbal: 6 minutes.\n";
export const NOTES = {
  "wiki/tea.md": TEA,
  "wiki/coffee.md": "Grind it fresh.\n",
  "memory/rules/tests.md": "Run the tests first.\n",
};

export const call = (tool, input) => ["call", tool, input];
export const FINISH = call("consolidate", { action: "finish" });
export const create = (path, content) => call("write_page", { path, content, mode: "create" });
export const patch = (path, old, fresh) => call("patch_page", { path, old, new: fresh });

let bundled;
function standInScript() {
  const source = fileURLToPath(new URL("stand_in_agent.ts", import.meta.url));
  bundled ??= new Deno.Command(Deno.execPath(), { args: ["bundle", "--quiet", "--minify", source] }).outputSync();
  assert.ok(bundled.success, decode(bundled.stderr));
  return `#!/usr/bin/env -S ${Deno.execPath()} run -A --no-config --no-code-cache --ext=js\n${decode(bundled.stdout)}`;
}

export async function until(condition, what) {
  const deadline = Date.now() + 90_000;
  while (!condition()) {
    assert.ok(Date.now() < deadline, what);
    await sleep(30);
  }
}

/** A brain on a machine whose `claude` and `codex` play these steps. Uncontained, its bubblewrap is one that fails. */
export async function withAgent(plan, { contained = HAS_BUBBLEWRAP } = {}) {
  const machine = await tempBrain(NOTES);
  const bin = `${machine.home}/bin`;
  const programs = { claude: standInScript(), codex: standInScript() };
  if (!contained) programs.bwrap = "#!/bin/sh\nexit 1\n";
  lay(bin, { ...programs, "plan.json": JSON.stringify(plan) });
  for (const name of Object.keys(programs)) Deno.chmodSync(`${bin}/${name}`, 0o755);
  machine.env.PATH = `${bin}:${machine.env.PATH}`;
  const runs = `${machine.root}/.cabecao/consolidations`;
  return Object.assign(machine, {
    plan: (steps) => lay(bin, { "plan.json": JSON.stringify(steps) }),
    runId: () => namesIn(runs).sort().at(-1),
    log: () => readText(`${runs}/${machine.runId()}/run.log`) ?? "",
    /** What the stand-in reported, a value for each step that has one. */
    reports: () => [...machine.log().matchAll(/^REPORT (.*)/gm)].map(([, json]) => JSON.parse(json)),
    async waiting() {
      await until(() => /WAITING|Failed/.test(machine.log()), "the agent never came to wait");
      assert.match(machine.log(), /WAITING/);
    },
    release: () => lay(bin, { go: "" }),
    /** The living processes whose command names this machine or its run. */
    processes: () =>
      decode(new Deno.Command("ps", { args: ["axww", "-o", "command="] }).outputSync().stdout).split("\n")
        .filter((line) => line.includes(machine.home) || line.includes(machine.runId())),
  });
}

/** Starts a run whose process the test can signal. */
export function startRun(machine) {
  const child = machine.spawn(["--json", "consolidate", "--run"], { env: { CI: "true" } });
  const closed = child.stdin.close();
  const result = child.output().then(async ({ code, stdout }) => {
    await closed;
    const reply = stdout.length > 0 ? JSON.parse(decode(stdout)) : {};
    return { code, ...reply };
  });
  return { child, result };
}
