import { parentOf } from "../../../core/base/files.ts";
import { jobFiles, schedulePlaces } from "../../../core/setup/schedule/places.ts";
import type { Launch } from "../launch.ts";
import { exists } from "../machine.ts";
import type { Access } from "../profile.ts";
import schedulerService from "../services/scheduler.ts";

/** The system's scheduler, and the files of this brain's job. Their folder only while that is missing. */
export default async function scheduler(launch: Launch, access: Access): Promise<string[]> {
  if (!launch.brain) return [];
  if (access === "run") return Object.values(schedulerService.facts(launch).programs).filter(Boolean);
  const files = jobFiles(await schedulePlaces(launch.host, launch.brain), Deno.build.os);
  const folder = parentOf(files[0]);
  return access === "write" && !exists(folder) ? [folder] : files;
}
