// Each brain has a job of its own, and a job may outlive its brain, so they are found by name.
// A profile that uses this needs the `scheduler` service, and the `scheduled_jobs` grant.
import { namesIn, parentOf } from "../../base/files.ts";
import type { Host } from "../../base/host.ts";
import { cron } from "./_cron.ts";
import { launchd } from "./_launchd.ts";
import { Program, type Scheduler, type SchedulerMaker } from "./_scheduler.ts";
import { schtasks } from "./_schtasks.ts";
import { systemd } from "./_systemd.ts";
import { type SchedulePlaces, schedulePlaces, type SchedulerFacts, type SchedulerService } from "./places.ts";

export interface FoundJob {
  name: string;
  scheduler: Scheduler;
}

/** A scheduler's program, and a text in which the names of its jobs appear. */
type Listing = [
  keyof SchedulerFacts["programs"],
  SchedulerMaker,
  (program: Program, places: SchedulePlaces) => string | Promise<string>,
];

const LISTINGS: Record<string, Listing[]> = {
  darwin: [["launchctl", launchd, (_, { plist }) => namesIn(parentOf(plist)).join()]],
  windows: [["schtasks", schtasks, async (program) => (await program.attempt(["/query", "/fo", "csv"])).text]],
  linux: [
    ["systemctl", systemd, (_, { timer }) => namesIn(parentOf(timer)).join()],
    ["crontab", cron, async (program) => (await program.attempt(["-l"])).text],
  ],
};

/** Throws when a scheduler cannot be read. */
export async function* everyJob(host: Host<{ scheduler: SchedulerService }>): AsyncGenerator<FoundJob> {
  const facts = await host.launcher.scheduler.facts();
  const sample = await schedulePlaces(host, "");
  for (const [programName, make, list] of LISTINGS[facts.os] ?? LISTINGS.linux) {
    const path = facts.programs[programName];
    if (!path) continue;
    const program = new Program(path, host.env);
    // The sample is nobody's job. Reading it tells a scheduler that fails from one with no jobs.
    for (
      const name of new Set([sample.name, ...(await list(program, sample)).match(/cabecao-sync-[0-9a-f]{8}/g) ?? []])
    ) {
      const [plist, service, timer] = [sample.plist, sample.service, sample.timer]
        .map((file) => file.replace(sample.name, name));
      const scheduler = make(program, { name, plist, service, timer, command: [], env: {} }, facts);
      if (await scheduler.read()) yield { name, scheduler };
    }
  }
}
