// For `cabecao sandbox` and `doctor`: lists what each profile grants, and has workers try to get out of it.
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
const PROBED = ["search", "history", "write", "mcp", "ask"];

/** An agent sees that a provider is on, and the same words whichever it is. */
export async function grantsShownTo(profile: Profile, launch: Launch): Promise<Permissions> {
  const permissions = await fillProfile(profile, launch);
  if (launch.identity.kind === "user" || !profile.net?.includes("llm")) return permissions;
  const on = await llm.consent(launch) !== undefined;
  return { ...permissions, net: on ? ["the confirmed provider"] : [] };
}

async function reportOn(profile: Profile, launch: Launch, withRealPaths: boolean): Promise<ProfileReport> {
  const { summary, read = [], write = [], run = [], net = [] } = profile;
  const commands = commandSpecs.filter((spec) => spec.profile === launch.profile).map((spec) => spec.name);
  const permissions = withRealPaths ? await grantsShownTo(profile, launch) : { read, write, run, net };
  return { profile: launch.profile, summary, commands, ...permissions };
}

async function inspectProfiles(launch: Launch, scratch: string): Promise<SandboxReport> {
  const outside = `${scratch}/outside`;
  const emptyBrain = `${scratch}/brain`;
  Deno.mkdirSync(outside);
  Deno.mkdirSync(emptyBrain);
  Deno.writeTextFileSync(`${outside}/bait`, "");
  const shell = findProgram(Deno.build.os === "windows" ? "cmd" : "sh", launch.host.env) ?? "/bin/sh";

  const report: SandboxReport = { profiles: [], probes: [] };
  for (const [name, profile] of Object.entries(profiles())) {
    const args = { outside, shell, "reads-only": !profile.write?.includes("brain") };
    const trial: Launch = { ...launch, profile: name, args, brain: launch.brain ?? emptyBrain };
    const isProbed = PROBED.includes(name);
    const withRealPaths = isProbed && launch.brain !== undefined && profile.brain === "required";
    report.profiles.push(await reportOn(profile, trial, withRealPaths));
    if (isProbed) report.probes.push(...await runWorker("probe", trial));
  }
  return report;
}

export default {
  async inspect(launch: Launch): Promise<SandboxReport> {
    const scratch = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "cabecao-sandbox-" }));
    try {
      return await inspectProfiles(launch, scratch);
    } finally {
      removeAll(scratch);
    }
  },
} satisfies Service<"sandbox">;
