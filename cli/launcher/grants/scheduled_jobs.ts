import { namesIn, parentOf } from "../../../core/base/files.ts";
import { jobFiles, schedulePlaces } from "../../../core/setup/schedule/places.ts";
import type { Launch } from "../launch.ts";
import type { Access } from "../profile.ts";
import scheduler from "../services/scheduler.ts";

/** The system's scheduler, its folder of jobs to list, and every brain's job in it to delete. */
export default async function scheduledJobs(launch: Launch, access: Access): Promise<string[]> {
  if (access === "run") return Object.values(scheduler.facts(launch).programs).filter(Boolean);
  const [file] = jobFiles(await schedulePlaces(launch.host, ""), Deno.build.os);
  const folder = parentOf(file);
  if (access === "read") return [folder];
  return namesIn(folder).filter((name) => name.startsWith("cabecao-sync-")).map((name) => `${folder}/${name}`);
}
