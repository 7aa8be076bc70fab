// Each brain has a job of its own, and a job may outlive its brain, so they are found by name.
// A profile that uses this needs the `scheduler` service, and the `scheduled_jobs` grant.
import type { Host } from "../../base/host.ts";
import { type Job, Program, type Scheduler } from "./_scheduler.ts";
import { schedulerKindsOf } from "./_systems.ts";
import { type SchedulePlaces, schedulePlaces, type SchedulerService } from "./places.ts";

export interface FoundJob {
  name: string;
  scheduler: Scheduler;
}

const JOB_NAME = /cabecao-sync-[0-9a-f]{8}/g;

/** The job of this name, with its files where `sample` has its own. It can be read and removed, but not installed. */
function jobNamed(name: string, sample: SchedulePlaces): Job {
  const renamed = (file: string): string => file.replace(sample.name, name);
  const files = { plist: renamed(sample.plist), service: renamed(sample.service), timer: renamed(sample.timer) };
  return { name, ...files, command: [], env: {}, draft: "" };
}

/** Throws when a scheduler cannot be read. */
export async function* findAllJobs(host: Host<{ scheduler: SchedulerService }>): AsyncGenerator<FoundJob> {
  const facts = await host.launcher.scheduler.facts();
  const sample = await schedulePlaces(host, "");
  for (const { programName, create, listJobs } of schedulerKindsOf(facts.os)) {
    const path = facts.programs[programName];
    if (!path) continue;
    const program = new Program(path, host.env);
    const listing = await listJobs(program, sample);
    // The sample is nobody's job. Reading it tells a scheduler that fails from one with no jobs.
    const names = new Set([sample.name, ...listing.match(JOB_NAME) ?? []]);
    for (const name of names) {
      const scheduler = create(program, jobNamed(name, sample), facts);
      if (await scheduler.read()) yield { name, scheduler };
    }
  }
}
