// Which schedulers each operating system has.
import { namesIn, parentOf } from "../../base/files.ts";
import { cron } from "./_cron.ts";
import { launchd } from "./_launchd.ts";
import type { Program, SchedulerFactory } from "./_scheduler.ts";
import { schtasks } from "./_schtasks.ts";
import { systemd } from "./_systemd.ts";
import type { SchedulePlaces, SchedulerFacts } from "./places.ts";

interface SchedulerKind {
  programName: keyof SchedulerFacts["programs"];
  create: SchedulerFactory;
  /** A text in which the names of all its jobs appear. */
  listJobs(program: Program, places: SchedulePlaces): string | Promise<string>;
}

function namesBeside(file: string): string {
  return namesIn(parentOf(file)).join();
}

async function stdoutOf(program: Program, args: string[]): Promise<string> {
  const { text } = await program.attempt(args);
  return text;
}

const BY_OS: Record<string, SchedulerKind[]> = {
  darwin: [{ programName: "launchctl", create: launchd, listJobs: (_program, { plist }) => namesBeside(plist) }],
  windows: [{
    programName: "schtasks",
    create: schtasks,
    listJobs: (program) => stdoutOf(program, ["/query", "/fo", "csv"]),
  }],
  linux: [
    { programName: "systemctl", create: systemd, listJobs: (_program, { timer }) => namesBeside(timer) },
    { programName: "crontab", create: cron, listJobs: (program) => stdoutOf(program, ["-l"]) },
  ],
};

/** The preferred one first. Any other system is treated like Linux. */
export function schedulerKindsOf(os: string): SchedulerKind[] {
  return BY_OS[os] ?? BY_OS.linux;
}
