import assert from "node:assert/strict";
import { namesIn } from "../../core/base/files.ts";
import { lay, Machine, snapshot } from "../support/machine.ts";
import { needs } from "../support/needs.ts";

const STEPS = ["init", "write", "search", "undo", "sync", "crash", "mcp", "hook", "sandbox", "accents"];

Deno.test("the self-test proves this copy, and leaves nothing behind", async () => {
  await using machine = new Machine();
  const temporary = `${machine.home}/tmp`;
  Deno.mkdirSync(temporary);
  const before = snapshot(machine.home);
  const { code, data } = await machine.json(["doctor", "--self-test"], { env: { TMPDIR: temporary, TEMP: temporary } });
  const outcomes = data.checks.map(({ name, status, message }) => `${name} ${message ?? status}`);
  assert.deepEqual(outcomes, STEPS.map((name) => `${name} ok`));
  assert.deepEqual([code, namesIn(temporary), snapshot(machine.home)], [0, [], before]);
});

Deno.test(needs("shell", "a self-test that fails gives the cause, and no path of the user's"), async () => {
  await using machine = new Machine();
  lay(machine.home, { "bin/git": `#!/bin/sh\necho "fatal: cannot read ${machine.home}/diary" >&2\nexit 128\n` });
  Deno.chmodSync(`${machine.home}/bin/git`, 0o755);
  const env = { PATH: `${machine.home}/bin:${machine.env.PATH}` };
  const { code, stdout } = await machine.run(["doctor", "--self-test"], { env });
  assert.equal(code, 1);
  assert.match(stdout, /^error +init .*cannot read <\w+>[^]*^skipped +write/m);
  assert.ok(!stdout.includes(machine.home) && !stdout.includes("diary"), stdout);
});
