import assert from "node:assert/strict";
import { scheduleOff, scheduleOn } from "../../core/setup/schedule/mod.ts";
import { Brain } from "../../core/store/brain/brain.ts";
import { needs } from "../support/needs.ts";
import { withSchedulers } from "../support/schedulers.ts";
import { Fleet } from "../support/sync.ts";

Deno.test(needs("shell", "launchd and Task Scheduler get their jobs"), async () => {
  await using fleet = new Fleet();
  const [peer, read] = await withSchedulers(fleet, ["launchctl", "schtasks"]);
  const programs = { launchctl: `${peer.home}/bin/launchctl`, schtasks: `${peer.home}/bin/schtasks` };
  const on = (os) => [new Brain(peer.root, peer.host), { facts: () => ({ os, uid: 501, programs }) }];
  assert.deepEqual(await scheduleOn(...on("darwin"), 15), {
    enabled: true,
    scheduler: "launchd",
    interval: 15,
    problem: undefined,
  });
  const plist = Deno.readTextFileSync(read("calls").match(/^bootstrap gui\/501 (.*)$/m)[1]);
  assert.match(plist, /\$MINE &#38; "odd"<\/string>[^]*<integer>900</);
  assert.equal((await scheduleOff(...on("darwin"))).enabled, false);

  assert.equal((await scheduleOn(...on("windows"), 15)).interval, 15);
  assert.match(read("task"), /conhost.exe<\/Command>\s*<Arguments>--headless .*cabecao sync --log --as scheduler /);
  assert.match(read("task"), /--brain "[^<]*\$MINE &#38; /);
  assert.match(read("task"), /<DisallowStartIfOnBatteries>false[^]*<StopIfGoingOnBatteries>false/);
  assert.equal((await scheduleOff(...on("windows"))).enabled, false);
  assert.equal((await scheduleOn(...on("windows"), 1440)).interval, 1440);
});
