import assert from "node:assert/strict";
import { decode } from "../../core/base/files.ts";
import { outputOf, sendSignal, startProgram } from "../../core/base/program.ts";
import { warningListeners } from "../../core/base/warn.ts";
import { needs } from "../support/needs.ts";

const TIME_LIMIT_MS = 60_000;

function startScript(script, options = {}) {
  return startProgram(Deno.execPath(), ["eval", "--no-config", script], { env: {}, ...options });
}

Deno.test("a program gets its input, and its output and exit code come back", async () => {
  const script = "console.log(await new Response(Deno.stdin.readable).text()); console.error('why'); Deno.exit(3)";
  const { code, stdout, stderr, timedOut } = await outputOf(startScript(script, { input: "chá" }), TIME_LIMIT_MS);
  assert.deepEqual([code, decode(stdout), stderr, timedOut], [3, "chá\n", "why\n", false]);
});

Deno.test("a program sees only the variables given, and none for the loader", async () => {
  Deno.env.set("NOT_GIVEN", "1");
  const script = "console.log(['GIVEN', 'NOT_GIVEN', 'LD_GIVEN'].filter((name) => Deno.env.has(name)).join())";
  const { stdout } = await outputOf(startScript(script, { env: { GIVEN: "1", LD_GIVEN: "1" } }), TIME_LIMIT_MS);
  Deno.env.delete("NOT_GIVEN");
  assert.equal(decode(stdout), "GIVEN\n");
});

Deno.test(
  needs("signals", "a program may leave its input unread, and may be signalled after it has ended"),
  async () => {
    const warnings = [];
    const listener = (message) => warnings.push(message);
    warningListeners.add(listener);
    const child = startScript("Deno.exit(0)", { input: new Uint8Array(4 * 1024 * 1024) });
    const { code } = await outputOf(child, TIME_LIMIT_MS);
    sendSignal(child, "SIGTERM");
    warningListeners.delete(listener);
    assert.deepEqual([code, warnings], [0, []]);
  },
);

Deno.test("a program is ended at its time limit", async () => {
  const child = startScript("setTimeout(() => {}, 60_000)");
  const { code, timedOut } = await outputOf(child, 50);
  assert.deepEqual([code, timedOut], [-1, true]);
  assert.equal((await child.status).success, false);
});

Deno.test("output past the size limit is dropped whole", async () => {
  const read = (maxBytes) => outputOf(startScript("console.log('four')", { quiet: true }), TIME_LIMIT_MS, maxBytes);
  assert.equal(decode((await read(5)).stdout), "four\n");
  assert.equal(decode((await read(4)).stdout), "");
});
