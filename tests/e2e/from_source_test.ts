import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { locateCode } from "../../cli/launcher/code.ts";
import { runThread } from "../../cli/launcher/sandbox.ts";
import { Machine } from "../support/machine.ts";

const MAIN = fileURLToPath(new URL("../../main.ts", import.meta.url));

Deno.test("`deno run -A main.ts` runs the source with no build, inside the sandbox", async () => {
  await using machine = new Machine();
  // The temporary home has no packages of its own.
  const { denoDir } = JSON.parse(
    new TextDecoder().decode(new Deno.Command(Deno.execPath(), { args: ["info", "--json"] }).outputSync().stdout),
  );
  async function fromSource(...args) {
    const options = { program: Deno.execPath(), env: { DENO_DIR: denoDir } };
    const { stdout, stderr } = await machine.run(["run", "-A", "--cached-only", MAIN, "--json", ...args], options);
    assert.match(stdout, /"ok": ?true/, stdout + stderr);
    return JSON.parse(stdout).data;
  }

  await fromSource("init", "--dir", machine.root, "--no-clients");
  const { path } = await fromSource("remember", "Tea steeps for three minutes.", "--tags", "kitchen");
  assert.deepEqual((await fromSource("search", "tea")).hits.map((hit) => hit.path), [path]);
  const { probes } = await fromSource("sandbox");
  assert.ok(probes.length > 0);
  assert.deepEqual(probes.filter(({ denied }) => !denied), []);
});

// A command whose second thread fails does the work on the first, so no command would show this.
Deno.test("every second thread loads from source inside its sandbox", async () => {
  const code = locateCode(new URL("../../main.ts", import.meta.url).href);
  for (const name of code.threads.keys()) {
    const { port1, port2 } = new MessageChannel();
    port1.postMessage("end");
    await runThread(code, { read: [], write: [], run: [], net: [] }, name, port2).finally(() => port1.close());
  }
});
