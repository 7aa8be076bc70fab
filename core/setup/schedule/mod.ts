// A profile that uses this area needs the `scheduler` service, and the `scheduler` grant under `read` and `run`.
// To change the schedule, it needs that grant under `write` too.
import { parentOf } from "../../base/files.ts";
import { Problem } from "../../base/problem.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { cron } from "./_cron.ts";
import { launchd } from "./_launchd.ts";
import { type Job, Program, type Scheduler, type SchedulerMaker } from "./_scheduler.ts";
import { schtasks } from "./_schtasks.ts";
import { systemd } from "./_systemd.ts";
import { schedulePlaces, type SchedulerFacts, type SchedulerService } from "./places.ts";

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

type Choice = [keyof SchedulerFacts["programs"], SchedulerMaker];
const BY_OS: Record<string, Choice[]> = { darwin: [["launchctl", launchd]], windows: [["schtasks", schtasks]] };
const ELSEWHERE: Choice[] = [["systemctl", systemd], ["crontab", cron]];
const KEPT_VARIABLES = ["CABECAO_CONFIG_DIR", "CABECAO_CACHE_DIR", "XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL"];

async function jobFor({ root, host }: Brain): Promise<Job> {
  // A scheduler's PATH is nearly empty, and git must find ssh and its credential helpers.
  const folders = new Set([
    parentOf(host.git ?? "/usr/bin/git"),
    "/opt/homebrew/bin",
    "/usr/local/bin",
    "/usr/bin",
    "/bin",
  ]);
  const kept = KEPT_VARIABLES.filter((name) => host.env[name]).map((name) => [name, host.env[name]]);
  return {
    ...await schedulePlaces(host, root),
    command: [host.executable, "sync", "--log", "--as", SCHEDULER_CLIENT, "--brain", root],
    env: { PATH: [...folders].join(":"), ...Object.fromEntries(kept) },
  };
}

/** This system's schedulers that are installed, the preferred one first. */
async function schedulersFor(brain: Brain, service: SchedulerService): Promise<Scheduler[]> {
  const facts = await service.facts();
  const job = await jobFor(brain);
  return (BY_OS[facts.os] ?? ELSEWHERE).flatMap(([program, make]) => {
    const path = facts.programs[program];
    return path ? make(new Program(path, brain.host.env), job, facts) : [];
  });
}

export async function scheduleStatus(brain: Brain, service: SchedulerService): Promise<ScheduleStatus> {
  // Each scheduler escapes a path in its own way, but none touches its plain words.
  const words = brain.host.executable.match(/\w+/g) ?? [];
  for (const scheduler of await schedulersFor(brain, service)) {
    const job = await scheduler.read();
    if (!job) continue;
    const problem = !job.active
      ? `${scheduler.name} has the job, but it is not active.`
      : words.every((word) => job.definition.includes(word))
      ? undefined
      : "The job starts another copy of cabecao than this one.";
    return { enabled: job.active, scheduler: scheduler.name, interval: job.minutes, problem };
  }
  return { enabled: false, scheduler: null, interval: null };
}

async function removeFrom(schedulers: Scheduler[]): Promise<void> {
  for (const scheduler of schedulers) if (await scheduler.read()) await scheduler.remove();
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
    const wasThere = await scheduler.read();
    await scheduler.install(minutes).catch(async (error) => {
      if (!wasThere) await removeFrom([scheduler]);
      throw error;
    });
    // Another that cannot even be read holds no job of ours.
    await removeFrom(schedulers.filter((other) => other !== scheduler)).catch(() => {});
    return await scheduleStatus(brain, service);
  }
  throw new Problem(
    "unavailable",
    "No scheduler can be used here: there is no launchd, systemd user session, cron or Task Scheduler.",
    "Install cron, or have something else run `cabecao sync --log` now and then.",
  );
}
