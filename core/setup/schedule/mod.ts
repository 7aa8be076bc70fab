// Has the system's own scheduler run `sync` in the background.
// A profile that uses this area needs the `scheduler` service, and the `scheduler` grant under `read` and `run`.
// To change the schedule, it needs that grant under `write` too.
import { parentOf } from "../../base/files.ts";
import { Problem } from "../../base/problem.ts";
import { warn } from "../../base/warn.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { type Job, Program, type Scheduler } from "./_scheduler.ts";
import { schedulerKindsOf } from "./_systems.ts";
import { schedulePlaces, type SchedulerService } from "./places.ts";

export interface ScheduleStatus {
  enabled: boolean;
  scheduler: Scheduler["name"] | null;
  /** In minutes. */
  interval: number | null;
  /** Why a job that is there will not run. */
  problem?: string;
}

/** The name that `mode --client` knows a scheduled sync by. */
export const SCHEDULER_CLIENT = "scheduler";

const USUAL_PATH = ["/opt/homebrew/bin", "/usr/local/bin", "/usr/bin", "/bin"];
const KEPT_VARIABLES = ["CABECAO_CONFIG_DIR", "CABECAO_CACHE_DIR", "XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL"];

async function jobFor({ root, stateDir, host }: Brain): Promise<Job> {
  // A scheduler's PATH is nearly empty, and git must find ssh and its credential helpers.
  const folders = new Set([parentOf(host.git ?? "/usr/bin/git"), ...USUAL_PATH]);
  const kept = KEPT_VARIABLES.filter((name) => host.env[name]).map((name) => [name, host.env[name]]);
  return {
    ...await schedulePlaces(host, root),
    command: [host.executable, "sync", "--log", "--as", SCHEDULER_CLIENT, "--brain", root],
    env: { PATH: [...folders].join(":"), ...Object.fromEntries(kept) },
    draft: `${stateDir}/scheduled-task.xml`,
  };
}

/** This system's schedulers that are installed, the preferred one first. */
async function schedulersFor(brain: Brain, service: SchedulerService): Promise<Scheduler[]> {
  const facts = await service.facts();
  const job = await jobFor(brain);
  return schedulerKindsOf(facts.os).flatMap(({ programName, create }) => {
    const path = facts.programs[programName];
    return path ? [create(new Program(path, brain.host.env), job, facts)] : [];
  });
}

/** Each scheduler escapes a path in its own way, but none touches its plain words. */
function startsExecutable(definition: string, executable: string): boolean {
  const words = executable.match(/\w+/g) ?? [];
  return words.every((word) => definition.includes(word));
}

export async function scheduleStatus(brain: Brain, service: SchedulerService): Promise<ScheduleStatus> {
  for (const scheduler of await schedulersFor(brain, service)) {
    const job = await scheduler.read();
    if (!job) continue;
    let problem: string | undefined;
    if (!job.active) {
      problem = `${scheduler.name} has the job, but it is not active.`;
    } else if (!startsExecutable(job.definition, brain.host.executable)) {
      problem = "The job starts another copy of cabecao than this one.";
    }
    return { enabled: job.active, scheduler: scheduler.name, interval: job.minutes, problem };
  }
  return { enabled: false, scheduler: null, interval: null };
}

async function removeFrom(schedulers: Scheduler[]): Promise<void> {
  for (const scheduler of schedulers) {
    if (await scheduler.read()) await scheduler.remove();
  }
}

/** A failed first install leaves no half-made job behind. */
async function install(scheduler: Scheduler, minutes: number): Promise<void> {
  const existing = await scheduler.read();
  try {
    await scheduler.install(minutes);
  } catch (error) {
    if (!existing) await removeFrom([scheduler]);
    throw error;
  }
}

/** Removes the job from a scheduler that no longer runs it. The new job works either way. */
async function removeOldJob(scheduler: Scheduler): Promise<void> {
  let found = false;
  try {
    found = await scheduler.read() !== undefined;
    if (found) await scheduler.remove();
  } catch (error) {
    // Many accounts are barred from cron. A scheduler that refuses to be read holds no job of ours.
    const isBarred = !found && error instanceof Problem;
    if (!isBarred) warn(`An earlier job could not be removed from ${scheduler.name}`, error);
  }
}

export async function scheduleOff(brain: Brain, service: SchedulerService): Promise<ScheduleStatus> {
  await removeFrom(await schedulersFor(brain, service));
  return await scheduleStatus(brain, service);
}

export async function scheduleOn(brain: Brain, service: SchedulerService, minutes: number): Promise<ScheduleStatus> {
  const { command, env } = await jobFor(brain);
  if ([...command, ...Object.values(env)].some((word) => /\p{Cc}/u.test(word))) {
    throw new Problem(
      "invalid_path",
      "A path has a line break or another control character in it.",
      "Rename that folder.",
    );
  }
  const schedulers = await schedulersFor(brain, service);
  for (const scheduler of schedulers) {
    if (!await scheduler.usable()) continue;
    await install(scheduler, minutes);
    for (const other of schedulers) {
      if (other !== scheduler) await removeOldJob(other);
    }
    return await scheduleStatus(brain, service);
  }
  throw new Problem(
    "unavailable",
    "No scheduler can be used here: there is no launchd, systemd user session, cron or Task Scheduler.",
    "Install cron, or have something else run `cabecao sync --log` now and then.",
  );
}
