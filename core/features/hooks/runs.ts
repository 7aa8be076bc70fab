// When each hook last ran and last failed. A hook tells nobody of a failure, so `doctor` shows it from here.
import { namesIn } from "../../base/files.ts";
import type { Problem } from "../../base/problem.ts";
import { oneLine } from "../../base/text.ts";
import { folderIn, readRecord, textOrNone, writableFolder, writeRecord } from "./state_files.ts";

export interface HookRun {
  client: string;
  /** Absent for a failure that came before the event was known. */
  event?: string;
  time: string;
  failure?: { message: string; nextStep: string };
}

/** `client` and `event` are names from the client's rule, never text from outside. */
export function recordRun(stateDir: string, client: string, event: string | undefined, problem?: Problem): void {
  const name = `${client}.${event ?? "any"}.${problem ? "failed" : "ran"}.json`;
  const failure = problem && { message: oneLine(problem.message), nextStep: problem.nextStep };
  writeRecord(`${writableFolder(stateDir, "runs")}/${name}`, { client, event, time: new Date(), ...failure });
}

/** Oldest first. */
export function readRuns(stateDir: string): HookRun[] {
  const folder = folderIn(stateDir, "runs");
  const runs: HookRun[] = [];
  for (const name of namesIn(folder).filter((file) => file.endsWith(".json"))) {
    const { client, event, time, message, nextStep } = readRecord(`${folder}/${name}`) ?? {};
    if (typeof client !== "string" || typeof time !== "string") continue;
    const failure = typeof message === "string" ? { message, nextStep: String(nextStep) } : undefined;
    runs.push({ client, event: textOrNone(event), time, failure });
  }
  return runs.sort((a, b) => a.time < b.time ? -1 : 1);
}
