// Remotes over HTTP on loopback: down, slow, closed and refusing. And the secrets that must never reach one.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { runRemote } from "../../core/features/remote/remote.ts";
import { fakeToken, lay } from "../support/machine.ts";
import { needs } from "../support/needs.ts";
import { converge, Fleet, requireSignIn } from "../support/sync.ts";

Deno.test(
  needs("shell", "a remote that is down, slow, wants a password or refuses gives a status, and commits stay"),
  async () => {
    await using fleet = new Fleet();
    const laptop = await fleet.join("laptop");
    let answer = () => new Response("", { status: 503 });
    const url = fleet.serve((request) => answer(request));
    const password = fakeToken();
    laptop.git("remote", "set-url", "origin", url.replace("//", `//me:${password}@`));
    laptop.write({ "wiki/tea.md": "Tea\n" });
    const down = await laptop.json(["sync"]);
    assert.deepEqual([down.code, down.ok, down.data.status, down.data.remote], [1, true, "offline", url]);
    assert.equal(laptop.git("show", "HEAD:wiki/tea.md"), "Tea");
    const shown = [down, await laptop.json(["doctor"]), await laptop.call("status"), laptop.read(".cabecao/sync.json")];
    assert.ok(!JSON.stringify(shown).includes(password));

    // With a bare slash in the password, git takes the part before it for the host, and prints the whole address.
    laptop.git("remote", "set-url", "origin", url.replace("/brain", `/${password}@${new URL(url).host}/brain`));
    assert.ok(!JSON.stringify(await laptop.sync("offline")).includes(password));

    const released = Promise.withResolvers();
    answer = () => released.promise;
    assert.equal((await runRemote(laptop.brain, ["ls-remote"], { answerMs: 300 })).timedOut, true);
    released.resolve(new Response("", { status: 503 }));

    answer = requireSignIn;
    laptop.git("remote", "set-url", "origin", url);
    lay(laptop.home, { ask: `#!/bin/sh\ntouch "$HOME/asked"\n` });
    Deno.chmodSync(`${laptop.home}/ask`, 0o755);
    laptop.git("config", "core.askPass", `${laptop.home}/ask`);
    assert.match((await laptop.sync("error")).message, /wants a password/);
    assert.throws(() => Deno.statSync(`${laptop.home}/asked`));

    laptop.git("config", "credential.helper", "!printf 'username=me\\npassword=x\\n' #");
    lay(fleet.url, { "hooks/pre-receive": "#!/bin/sh\necho Protected branch >&2\nexit 1\n" });
    Deno.chmodSync(`${fleet.url}/hooks/pre-receive`, 0o755);
    assert.match((await laptop.sync("error")).message, /rejected the push.*Protected branch/);
    Deno.removeSync(`${fleet.url}/hooks/pre-receive`);
    await laptop.sync();
    assert.equal(fleet.hub.git("show", "main:wiki/tea.md"), "Tea");

    laptop.git("remote", "set-url", "origin", `${laptop.home}/unplugged`);
    await laptop.sync("offline");
  },
);

Deno.test(
  needs("terminal", "a secret in a file blocks the commit; one in an unpushed commit blocks the push until repaired"),
  async () => {
    await using fleet = new Fleet();
    const [laptop, desktop] = await fleet.pair();
    const token = fakeToken();
    const pushed = laptop.head;
    laptop.write({ "raw/assets/dump.bin": `\0\x01 ${token}\n` });
    assert.deepEqual((await laptop.sync("blocked")).secrets, [{
      path: "raw/assets/dump.bin",
      line: 1,
      column: 4,
      rule: "github-token",
    }]);
    assert.equal(laptop.head, pushed);

    laptop.commit({ "raw/assets/dump.bin": "Clean\n" }, "Innocent");
    const innocent = laptop.head;
    laptop.commit({ "wiki/key.md": `Key ${token}\n`, "wiki/fine.md": "Fine\n" }, `Add ${fakeToken(8)}`);
    const { op } = await laptop.call("write_page", { path: "wiki/later.md", content: "Later." });
    desktop.write({ "wiki/theirs.md": "Theirs\n" });
    await desktop.sync();
    assert.match((await laptop.sync("blocked", { repair: true })).next_step, /still holds it/);
    laptop.write({ "wiki/key.md": "Key in the vault\n" });
    const blocked = await laptop.json(["sync"]);
    assert.deepEqual([blocked.code, blocked.data.status], [1, "blocked"]);
    assert.match(blocked.data.message, /not yet pushed.*--repair/);
    assert.ok(!blocked.stdout.includes(token));
    assert.equal((await laptop.json(["sync", "--repair"])).code, 4);

    const { code, screen } = await laptop.terminal(["sync", "--repair"]);
    assert.equal(code, 0, screen);
    assert.doesNotMatch(fleet.hub.git("log", "--all", "-p", "-m"), /ghp_/);
    assert.equal(fleet.hub.git("tag"), "");
    assert.match(laptop.git("log", "-p", laptop.git("tag", "-l", "cabecao/restore/*")), /ghp_/);
    assert.match(fleet.hub.git("log", "main"), new RegExp(`${op}[^]*${innocent}`));
    await converge(laptop, desktop);
    assert.deepEqual(["key", "fine"].map((name) => desktop.read(`wiki/${name}.md`)), ["Key in the vault\n", "Fine\n"]);

    laptop.write({ "wiki/allowed.md": `---\n# cabecao:allow-secret\ntitle: ${token}\n---\n` });
    await laptop.sync();
    assert.ok(!laptop.read("index.md").includes(token));
  },
);

Deno.test("--hook syncs in the background and never fails, and an agent's sync obeys pause", async () => {
  await using fleet = new Fleet();
  const laptop = await fleet.join("laptop");
  laptop.write({ "wiki/tea.md": "Tea\n", ".cabecao/paused": "" });
  assert.equal((await laptop.json(["sync"])).error.code, "paused");
  assert.deepEqual(await laptop.run(["sync", "--hook"]), { code: 0, stdout: "", stderr: "" });
  Deno.removeSync(`${laptop.root}/.cabecao/paused`);
  assert.deepEqual(await laptop.run(["sync", "--hook"], { input: "{}" }), { code: 0, stdout: "", stderr: "" });
  // The log is missing or half written until the sync in the background ends.
  const log = () => Promise.try(() => JSON.parse(laptop.read(".cabecao/sync.log"))).catch(() => undefined);
  for (let waits = 0; waits < 1200 && !await log(); waits++) await sleep(50);
  assert.equal((await log()).status, "ok");
  assert.equal(fleet.hub.git("show", "main:wiki/tea.md"), "Tea");
});
