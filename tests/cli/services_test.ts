// A worker is not trusted, so the launcher checks each call itself, whatever the command has checked.
import assert from "node:assert/strict";
import os from "node:os";
import { serviceModules } from "../../cli/launcher/_services.ts";
import { profiles } from "../../cli/launcher/profile.ts";
import { grantsShownTo } from "../../cli/launcher/services/sandbox.ts";
import { answerCall } from "../../cli/launcher/worker_host.ts";
import { ConsentStore } from "../../core/features/ask/consent.ts";
import { AGENT, stub, tempHome, USER } from "../support/launch.ts";

const CONSENT = { on: true, provider: "compatible", model: "tiny", url: "http://127.0.0.1:9/v1" };

function call(launch, service, method, ...args) {
  return answerCall(launch, { read: [], write: [], run: [], net: [] }, { id: 1, service, method, args });
}

Deno.test("a worker may call only the services that its profile lists", async () => {
  using place = tempHome();
  assert.equal((await call(place.launch({ profile: "recall" }), "project", "find", ["tea"], "any_folder")).name, "tea");
  for (const [profile, { services = [] }] of Object.entries(profiles())) {
    for (const service of Object.keys(serviceModules).filter((name) => !services.includes(name))) {
      await assert.rejects(call(place.launch({ profile }), service, "noSuchMethod"), {
        message: `The ${profile} profile may not use ${service}.`,
      });
    }
  }
});

Deno.test("only the user may see or change the provider and its keys", async () => {
  using place = tempHome();
  await new ConsentStore(place.host.configDir).give(CONSENT, ["a-key"]);
  const byAgent = place.launch({ profile: "llm", identity: AGENT });
  const calls = [["status"], ["choose", "openai"], ["savedKeys"], ["turnOn", CONSENT, []], ["turnOff"], ["remove"]];
  for (const [method, ...args] of calls) {
    await assert.rejects(call(byAgent, "llm_setup", method, ...args), { code: "human_only" }, method);
  }
  assert.deepEqual(await call(place.launch({ profile: "llm" }), "llm_setup", "savedKeys"), ["a-key"]);
});

Deno.test("an agent's question is not put to the terminal, even when there is one", async () => {
  using place = tempHome({ typed: "yes\n" });
  const { openSync } = Deno;
  using _terminal = stub(Deno, "openSync", () => openSync(`${place.home}/typed`));
  const askAs = (identity) => call(place.launch({ profile: "write", identity }), "terminal", "line", "", false);
  assert.equal(await askAs(USER), "yes");
  await assert.rejects(askAs(AGENT), { code: "human_only" });
});

Deno.test("only the user may name a folder as the model", async () => {
  using place = tempHome({ "model/config.json": "{}" });
  const folderFor = (identity) =>
    call(place.launch({ profile: "embeddings", identity, args: { model: "model" } }), "models", "folder");
  assert.equal(await folderFor(USER), `${place.home}/model`);
  assert.equal(await folderFor(AGENT), undefined);
});

Deno.test("the sandbox's report tells an agent that a provider is on, but not which", async () => {
  using place = tempHome();
  using _account = stub(os, "userInfo", () => ({ homedir: place.home }));
  await new ConsentStore(place.host.configDir).give(CONSENT, []);
  const shownTo = (identity) => grantsShownTo(profiles().ask, place.launch({ profile: "ask", identity }));
  assert.deepEqual((await shownTo(USER)).net, ["127.0.0.1:9"]);
  assert.deepEqual((await shownTo(AGENT)).net, ["the confirmed provider"]);
});

Deno.test("a relay's id cannot lead out of the folder of sockets", async () => {
  using place = tempHome();
  using _connect = stub(Deno, "connect", ({ path }) => Promise.reject(new Error(path)));
  const launch = place.launch({ profile: "relay", args: { consolidation: "../c_1" } });
  await assert.rejects(call(launch, "relay", "connect"), { message: "/run/cabecao/c_1.sock" });
});

Deno.test("an agent is started only for a consolidation on record, and with no flag as its model", async () => {
  using place = tempHome();
  using _signals = stub(Deno, "addSignalListener", () => {});
  const launch = place.launch({ profile: "consolidate", brain: place.home, args: { model: "--verbose" } });
  await assert.rejects(call(launch, "agent", "preview", "c_1"), { code: "usage" });
  await assert.rejects(call(launch, "agent", "run", "c_1", "A prompt"), { code: "not_found" });
});
