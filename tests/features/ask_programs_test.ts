import assert from "node:assert/strict";
import { sleep, statOf } from "../../core/base/files.ts";
import { programAt } from "../../core/features/ask/program.ts";
import { AGENT, askingBrain, NOTES, QUESTION } from "../support/ask.ts";
import { install, KEYCHAINS, textOf } from "../support/keychain.ts";
import { needs } from "../support/needs.ts";

const KEY = `test-key-${crypto.randomUUID()}`;

Deno.test(
  needs("shell", "a key is in a 0600 file, encrypted, or in the keychain, and only the confirmed one is used"),
  async () => {
    await using it = await askingBrain(NOTES, { keys: [KEY] });
    assert.equal(Deno.statSync(`${it.store.folder}/llm/vault.json`).mode & 0o777, 0o600);
    assert.ok(![KEY, btoa(KEY).slice(0, 20)].some((form) => textOf(it.store.folder).includes(form)));
    for (const [system, name] of Object.entries({ windows: "powershell", darwin: "security", linux: "secret-tool" })) {
      const path = install(it.home, name, KEYCHAINS[name]);
      await it.store.give(it.consent, [KEY], { ...programAt(path, { PATH: Deno.env.get("PATH") }), system });
      const { keys: [{ id, value }] } = await it.store.open();
      assert.deepEqual([await it.store.keyPlaces(), value], [["keychain"], KEY], system);
      assert.doesNotMatch(Deno.readTextFileSync(`${path}-arguments`), /test-key|746573742d/);
      if (system === "linux") Deno.writeTextFileSync(`${path}.${id}`, "another-key");
    }
    assert.deepEqual([(await it.ask()).status, it.provider.requests], ["unavailable", []]);
    await it.store.give(it.consent, [KEY], { path: install(it.home, "locked", "exit 1"), env: {}, system: "linux" });
    assert.deepEqual(await it.store.keyPlaces(), ["file"]);
  },
);

Deno.test(needs("shell", "an agent's program that overruns is ended with all that it started"), async () => {
  await using it = await askingBrain();
  const path = install(it.home, "claude", `(while :; do echo >> "$0-beats"; sleep 0.05; done) & wait`);
  const program = programAt(path, { PATH: Deno.env.get("PATH") });
  await it.store.give({ ...it.consent, provider: "claude-code", url: undefined, program, timeout_seconds: 1 }, []);
  assert.equal((await it.ask(QUESTION, AGENT)).reason, "failed");
  await sleep(100);
  const beats = statOf(`${path}-beats`)?.size;
  await sleep(300);
  assert.equal(statOf(`${path}-beats`)?.size, beats);
});
