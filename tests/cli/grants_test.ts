// What each profile's grants come to. A grant that is too wide breaks no command, so only these tests would notice.
import assert from "node:assert/strict";
import { findProgram } from "../../cli/launcher/machine.ts";
import { argumentPaths, fillProfile, profiles } from "../../cli/launcher/profile.ts";
import { parentOf } from "../../core/base/files.ts";
import { ConsentStore } from "../../core/features/ask/consent.ts";
import { schedulePlaces } from "../../core/setup/schedule/places.ts";
import { AGENT, tempHome } from "../support/launch.ts";
import { lay } from "../support/machine.ts";
import { needs } from "../support/needs.ts";

const CONSENT = { on: true, provider: "compatible", model: "tiny", url: "http://127.0.0.1:9/v1" };

function granted(place, name, fields) {
  const profile = profiles()[name];
  const launch = place.launch({ profile: name, ...fields });
  return fillProfile(profile, { ...launch, paths: argumentPaths(profile, launch) });
}

Deno.test("a provider's host is granted only while it is on, and only to a command that will ask it", async () => {
  using place = tempHome();
  const store = new ConsentStore(place.host.configDir);
  await store.give(CONSENT, []);
  const hostsFor = async (profile, args = {}) => (await granted(place, profile, { args })).net;
  assert.deepEqual(await hostsFor("ask"), ["127.0.0.1:9"]);
  assert.deepEqual(await hostsFor("ask", { "show-context": true }), []);
  assert.deepEqual(await hostsFor("eval", { answers: true }), ["127.0.0.1:9"]);
  assert.deepEqual(await hostsFor("eval"), []);
  await store.turnOff();
  assert.deepEqual(await hostsFor("ask"), []);
});

Deno.test("no worker that asks a provider may read its keys or change the consent", async () => {
  using place = tempHome();
  const { configDir, cacheDir } = place.host;
  await new ConsentStore(configDir).give(CONSENT, ["a-key"]);
  const { read, write } = await granted(place, "ask");
  assert.deepEqual(read, [cacheDir, `${configDir}/llm.json`, `${configDir}/llm/usage`]);
  assert.deepEqual(write, [`${configDir}/llm/usage`]);
});

Deno.test("the model hub is granted only to the user, and only when no folder was named", async () => {
  using place = tempHome({ "model/config.json": "{}" });
  assert.ok((await granted(place, "embeddings")).net.length > 0);
  assert.deepEqual((await granted(place, "embeddings", { identity: AGENT })).net, []);
  assert.deepEqual((await granted(place, "embeddings", { args: { model: "model" } })).net, []);
});

Deno.test("a launcher with no network grants no model hub", {
  permissions: { read: true, write: true, env: true, net: false },
}, async () => {
  using place = tempHome();
  assert.deepEqual((await granted(place, "embeddings")).net, []);
});

Deno.test("lint gets git only in a brain, and writes only its own brain's log and a new baseline", async () => {
  using place = tempHome({ "plain/a.md": "", "brain/.cabecao.json": "{}", "old.json": "{}" });
  const { home, host } = place;
  const lint = (args, fields) => granted(place, "lint", { args, ...fields });
  assert.deepEqual(await lint({ folder: "plain" }), { read: [`${home}/plain`], write: [], run: [], net: [] });
  assert.deepEqual((await lint({ folder: "brain" })).run, [host.git]);
  assert.deepEqual((await lint({ folder: "brain" })).write, []);
  assert.deepEqual((await lint({}, { brainFlag: "brain" })).write, [`${home}/brain/.cabecao`]);
  assert.deepEqual((await lint({ folder: "plain", baseline: "old.json" })).write, []);
  assert.deepEqual((await lint({ folder: "plain", baseline: "new.json" })).write, [`${home}/new.json`]);
});

Deno.test("scan gets the files that were named, and git only for history", async () => {
  using place = tempHome({ "notes/a.md": "", "notes/b.md": "" });
  const { read, run } = await granted(place, "scan", { args: { paths: ["notes/a.md"] } });
  assert.deepEqual(read, ["a.md", ".cabecao-allow", ".cabecao-rules"].map((name) => `${place.home}/notes/${name}`));
  assert.deepEqual(run, []);
  assert.deepEqual((await granted(place, "scan", { args: { paths: ["notes"], history: true } })).run, [place.host.git]);
});

Deno.test("a client's folder, which may hold a login, is granted only while it is missing", async () => {
  using place = tempHome({ ".codex/auth.json": "{}" });
  const { read, write } = await granted(place, "install-client");
  assert.ok(write.includes(`${place.home}/.codex/config.toml`));
  assert.ok(write.includes(`${place.home}/.cursor`));
  const login = `${place.home}/.codex/auth.json`;
  assert.deepEqual([...read, ...write].filter((path) => login.startsWith(path)), []);
});

Deno.test("no other program's scheduled job can be written", async () => {
  using place = tempHome();
  const brain = `${place.home}/brain`;
  const { plist, timer } = await schedulePlaces(place.host, brain);
  const ours = Deno.build.os === "darwin" ? plist : timer;
  const theirs = `${parentOf(ours)}/backup.timer`;
  lay(parentOf(ours), { [ours.split("/").at(-1)]: "", "backup.timer": "" });
  for (const profile of ["schedule", "uninstall"]) {
    const { write } = await granted(place, profile, { brain });
    assert.ok(write.includes(ours), profile);
    assert.deepEqual(write.filter((path) => theirs.startsWith(path)), [], profile);
  }
});

Deno.test(
  needs("permissions", "a program is never taken from a relative entry of PATH, nor when it is not executable"),
  () => {
    using place = tempHome({ "bin/git": "", "plain/git": "" });
    const { home } = place;
    Deno.chmodSync(`${home}/bin/git`, 0o755);
    assert.equal(findProgram("git", { PATH: `${home}/plain:${home}/bin` }), `${home}/bin/git`);
    const relative = "../".repeat(Deno.cwd().split("/").length) + `${home}/bin`;
    assert.ok(Deno.statSync(`${relative}/git`).isFile);
    assert.equal(findProgram("git", { PATH: relative }), undefined);
  },
);
