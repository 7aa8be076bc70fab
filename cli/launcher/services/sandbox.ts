import { removeAll } from "../../../core/base/files.ts";
import { commandSpecs } from "../../_specs.ts";
import type { Service } from "../../door.ts";
import type { Probe } from "../../probes.ts";
import type { Launch } from "../launch.ts";
import { findProgram } from "../machine.ts";
import { fillProfile, type Permissions, type Profile, profiles } from "../profile.ts";
import { runWorker } from "../worker_host.ts";
import llm from "./llm.ts";

export interface ProfileReport extends Permissions {
  profile: string;
  summary: string;
  commands: string[];
}

export interface SandboxReport {
  profiles: ProfileReport[];
  probes: Probe[];
}

/** The profiles that handle notes all day. The others get their grants from arguments that a probe does not have. */
const PROBED = ["search", "history", "write", "mcp", "ask", "folder"];

/** An agent sees that a provider is on, and the same words whichever it is. */
export async function grantsShownTo(profile: Profile, launch: Launch): Promise<Permissions> {
  const permissions = await fillProfile(profile, launch);
  if (launch.identity.kind === "user" || !profile.net?.includes("llm")) return permissions;
  const on = await llm.consent(launch) !== undefined;
  return { ...permissions, net: on ? ["the confirmed provider"] : [] };
}

export default {
  async inspect(launch: Launch): Promise<SandboxReport> {
    const scratch = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "cabecao-sandbox-" }));
    try {
      for (const folder of ["outside", "brain"]) Deno.mkdirSync(`${scratch}/${folder}`);
      Deno.writeTextFileSync(`${scratch}/outside/bait`, "");
      const shell = findProgram(Deno.build.os === "windows" ? "cmd" : "sh", launch.host.env) ?? "/bin/sh";
      const report: SandboxReport = { profiles: [], probes: [] };
      for (const [name, profile] of Object.entries(profiles())) {
        const { summary, read = [], write = [], run = [], net = [] } = profile;
        const args = { outside: `${scratch}/outside`, shell, "reads-only": !write.includes("brain") };
        const trial: Launch = {
          ...launch,
          profile: name,
          args,
          brain: launch.brain ?? `${scratch}/brain`,
        };
        const probed = PROBED.includes(name);
        const commands = commandSpecs.filter((spec) => spec.profile === name).map((spec) => spec.name);
        const permissions = probed && launch.brain && profile.brain === "required"
          ? await grantsShownTo(profile, trial)
          : { read, write, run, net };
        report.profiles.push({ profile: name, summary, commands, ...permissions });
        if (probed) report.probes.push(...await runWorker("probe", trial));
      }
      return report;
    } finally {
      removeAll(scratch);
    }
  },
} satisfies Service<"sandbox">;
