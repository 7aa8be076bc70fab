import { SCHEDULER_PROGRAMS, type SchedulerFacts } from "../../../core/setup/schedule/places.ts";
import type { Service } from "../../door.ts";
import type { Launch } from "../launch.ts";
import { findProgram } from "../machine.ts";

export default {
  facts({ host }: Launch): SchedulerFacts {
    const programs = Object.fromEntries(SCHEDULER_PROGRAMS.map((name) => [name, findProgram(name, host.env)]));
    return { os: Deno.build.os, uid: Deno.uid(), programs };
  },
} satisfies Service<"scheduler">;
