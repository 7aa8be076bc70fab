import assert from "node:assert/strict";
import { lay } from "../support/machine.ts";
import { needs } from "../support/needs.ts";
import { withSchedulers } from "../support/schedulers.ts";
import { Fleet } from "../support/sync.ts";

Deno.test(needs("linux", "cron gets one line that really syncs, and the user's own lines stay"), async () => {
  await using fleet = new Fleet();
  const [peer, read] = await withSchedulers(fleet, ["crontab", "systemctl"]);
  const theirs = "MAILTO=me\n\n0 3 * * * backup\n";
  lay(peer.home, { table: theirs });
  await peer.json(["schedule", "on"]);
  assert.partialDeepStrictEqual((await peer.json(["schedule", "on", "--interval", "45"])).data, {
    enabled: true,
    scheduler: "cron",
    interval: 30,
  });
  const [, command] = read("table").slice(theirs.length).match(/^\*\/30 \* \* \* \* (.*)\n$/);
  assert.doesNotMatch(command, /(?<!\\)%/);
  await peer.run(["-c", command.replaceAll("\\%", "%")], { program: "/bin/sh" });
  assert.equal(JSON.parse(peer.read(".cabecao/sync.log")).status, "ok");
  assert.equal((await peer.json(["schedule", "off"])).data.enabled, false);
  assert.equal(read("table"), theirs);

  lay(peer.home, {
    "bin/crontab": `#!/bin/sh\n[ $1 = - ] && : > "$HOME/table"\necho "Permission denied" >&2\nexit 1\n`,
  });
  assert.match((await peer.json(["schedule", "on"])).error.message, /Permission denied/);
  assert.equal(read("table"), theirs);
});

Deno.test(needs("linux", "systemd gets a timer and a service, and loses both"), async () => {
  await using fleet = new Fleet();
  const [peer, read] = await withSchedulers(fleet, ["systemctl"]);
  assert.equal((await peer.json(["schedule", "on"])).error.code, "unavailable");
  lay(peer.home, { session: "" });
  assert.partialDeepStrictEqual((await peer.json(["schedule", "on", "--interval", "7"])).data, {
    scheduler: "systemd",
    interval: 7,
  });
  const [, name] = read("calls").match(/^--user enable --now (.*)\.timer$/m);
  assert.match(read(`.config/systemd/user/${name}.service`), /^ExecStart=.*it's 100%% \$\$MINE & \\"odd\\""$/m);
  await peer.json(["schedule", "off"]);
  assert.deepEqual([...Deno.readDirSync(`${peer.home}/.config/systemd/user`)], []);
});

Deno.test(needs("linux", "doctor passes a sound brain, and gives a fix for each fault"), async () => {
  await using fleet = new Fleet();
  const [peer] = await withSchedulers(fleet, ["crontab"]);
  const faults = async (...flags) => {
    const { code, data } = await peer.json(["doctor", ...flags]);
    const found = data.checks.filter(({ name, status }) => name !== "git" && /warning|error/.test(status));
    assert.ok(found.every(({ fix }) => fix));
    return [code, ...found.map(({ name, status }) => `${name} ${status}`)];
  };
  peer.git("remote", "add", "origin", fleet.url);
  assert.deepEqual(await faults(), [0]);
  lay(peer.home, { ".gitconfig": "[commit]\ngpgsign = true\n", ".cursor/mcp.json": "{}" });
  peer.write({ ".git/index.lock": "", ".cabecao.json": "{" });
  assert.deepEqual(await faults("--offline"), [
    1,
    "identity warning",
    "signing warning",
    "brain error",
    "locks error",
    "clients warning",
  ]);
});
