// The schedulers here are scripts that keep their documented contracts. PATH holds nothing else that could be one.
import assert from "node:assert/strict";
import { scheduleOff, scheduleOn } from "../../core/setup/schedule/mod.ts";
import { Brain } from "../../core/store/brain/brain.ts";
import { lay } from "../support/machine.ts";
import { Fleet } from "../support/sync.ts";

const RECORD = 'echo "$*" >> "$HOME/calls"';
const FAKES = {
  crontab: `case $1 in
    -l) [ -e "$HOME/table" ] || { echo "no crontab for you" >&2; exit 1; }; cat "$HOME/table" ;;
    -) cat > "$HOME/table" ;;
  esac`,
  systemctl: `${RECORD}; [ -e "$HOME/session" ]`,
  launchctl: RECORD,
  schtasks: `case $1 in
    /query) cat "$HOME/task" ;;
    /create) printf '<Interval>PT%sM</Interval>%s' "$5" "$9" > "$HOME/task" ;;
    /delete) rm "$HOME/task" ;;
  esac`,
};

async function withSchedulers(fleet, names) {
  const peer = fleet.machine("laptop");
  peer.root = `${peer.home}/it's 100% $MINE & "odd"`;
  await peer.init();
  const bin = `${peer.home}/bin`;
  lay(bin, Object.fromEntries(names.map((name) => [name, `#!/bin/sh\nPATH=/usr/bin:/bin\n${FAKES[name]}\n`])));
  for (const name of names) Deno.chmodSync(`${bin}/${name}`, 0o755);
  Deno.symlinkSync(peer.host.git, `${bin}/git`);
  Deno.symlinkSync("/bin/sh", `${bin}/sh`);
  peer.env.PATH = bin;
  return [peer, (path) => Deno.readTextFileSync(`${peer.home}/${path}`)];
}

const linux = { ignore: Deno.build.os !== "linux" };

Deno.test("cron gets one line that really syncs, and the user's own lines stay", linux, async () => {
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

Deno.test("systemd gets a timer and a service, and loses both", linux, async () => {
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

Deno.test("launchd and Task Scheduler get their jobs", async () => {
  await using fleet = new Fleet();
  const [peer, read] = await withSchedulers(fleet, ["launchctl", "schtasks"]);
  const programs = { launchctl: `${peer.home}/bin/launchctl`, schtasks: `${peer.home}/bin/schtasks` };
  const on = (os, root = peer.root) => [new Brain(root, peer.host), { facts: () => ({ os, uid: 501, programs }) }];
  assert.deepEqual(await scheduleOn(...on("darwin"), 15), {
    enabled: true,
    scheduler: "launchd",
    interval: 15,
    problem: undefined,
  });
  const plist = Deno.readTextFileSync(read("calls").match(/^bootstrap gui\/501 (.*)$/m)[1]);
  assert.match(plist, /\$MINE &#38; "odd"<\/string>[^]*<integer>900</);
  assert.equal((await scheduleOff(...on("darwin"))).enabled, false);

  assert.equal((await scheduleOn(...on("windows", "C:\\My brain"), 15)).interval, 15);
  assert.match(read("task"), /cabecao sync --log --as scheduler --brain "C:\\My brain"$/);
  assert.equal((await scheduleOff(...on("windows", "C:\\My brain"))).enabled, false);
  await assert.rejects(scheduleOn(...on("windows", "x".repeat(300)), 15), { code: "too_large" });
});

Deno.test("doctor passes a sound brain, and gives a fix for each fault", linux, async () => {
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
