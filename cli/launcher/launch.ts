// The unsandboxed side of every command: it decides what the command may reach, and starts a worker with just that.
import { namesIn } from "../../core/base/files.ts";
import type { HostFacts } from "../../core/base/host.ts";
import { Problem, toProblem } from "../../core/base/problem.ts";
import { identify, type Identity } from "../../core/change/identity.ts";
import { JOURNAL_DIR, STATE_DIR } from "../../core/formats/paths/layout.ts";
import type { RoutedSpec } from "../_specs.ts";
import type { ArgValues } from "../args.ts";
import { EXIT, reportProblem, styleFor } from "../output.ts";
import { type CodeLocation, locateCode } from "./code.ts";
import { hasTerminal } from "./keyboard.ts";
import { launchHook } from "./hook.ts";
import { describeHost, locateBrain } from "./machine.ts";
import { commandNamed, type Invocation, namesCommand, parse } from "./parse.ts";
import { argumentPaths, type Profile, profiles } from "./profile.ts";
import { runWorker } from "./worker_host.ts";

/** Everything that a worker is told. */
export interface Launch {
  command: string;
  source: RoutedSpec["source"];
  profile: string;
  /** When true, the launcher lists the brain's files and sends the list after this. */
  scansAhead: boolean;
  args: ArgValues;
  /** Real paths for the arguments that the profile grants. */
  paths: Record<string, string[]>;
  brain?: string;
  /** The `--brain` flag as given, for commands whose profile finds no brain by itself. */
  brainFlag?: string;
  identity: Identity;
  as?: string;
  host: HostFacts;
  json: boolean;
  colour: boolean;
  code: CodeLocation;
}

function wantsColour(stream: typeof Deno.stdout): boolean {
  if (Deno.env.get("NO_COLOR")) return false;
  if (Number(Deno.env.get("FORCE_COLOR"))) return true;
  return stream.isTerminal() && Deno.env.get("TERM") !== "dumb";
}

function brainFor(profile: Profile, { brain: flag }: Invocation, host: HostFacts): string | undefined {
  if (profile.brain === "none") return undefined;
  try {
    const brain = locateBrain(flag, host);
    if (brain) return brain;
    throw new Problem("not_a_brain", "No brain was found.", "Run `cabecao init`, or name one with --brain.");
  } catch (error) {
    if (profile.brain === "required" || flag !== undefined) throw error;
    // A command that can do without a brain, such as `doctor`, must also run when the usual one is gone or unreadable.
    return undefined;
  }
}

function describeLaunch(invocation: Invocation, json: boolean, mainUrl: string): Launch {
  const { spec, args } = invocation;
  const code = locateCode(mainUrl);
  const host = describeHost(code.executable);
  const profile = profiles()[spec.profile];
  return {
    command: spec.name,
    source: spec.source,
    profile: spec.profile,
    scansAhead: spec.scansAhead ?? false,
    args,
    paths: argumentPaths(profile, { args, host }),
    brain: brainFor(profile, invocation, host),
    brainFlag: invocation.brain,
    identity: identify(host.env, hasTerminal(), invocation.as),
    as: invocation.as,
    host,
    json,
    colour: wantsColour(Deno.stdout),
    code,
  };
}

function hasInterruptedWork({ brain }: Launch): boolean {
  return brain !== undefined && namesIn(`${brain}/${STATE_DIR}/${JOURNAL_DIR}`).length > 0;
}

/** Parses the command line, runs the command in its sandbox, and gives the exit code. It reads no note itself. */
export async function launch(argv: string[], mainUrl: string): Promise<number> {
  if (namesCommand(argv, "hook")) {
    await launchHook(argv, (invocation) => describeLaunch(invocation, false, mainUrl));
    return EXIT.done;
  }
  const flags = argv.includes("--") ? argv.slice(0, argv.indexOf("--")) : argv;
  const json = flags.includes("--json");
  let command = commandNamed(argv);
  let exitCode: number;
  try {
    const invocation = parse(argv);
    if (!invocation) return EXIT.done;
    command = invocation.spec.name;
    const launch = describeLaunch(invocation, json, mainUrl);
    // A reading command may not write, so recovery after a crash gets a worker of its own.
    if (hasInterruptedWork(launch)) await runWorker("recover", { ...launch, profile: "write" });
    exitCode = await runWorker("command", launch);
  } catch (error) {
    exitCode = reportProblem(toProblem(error), command, json, styleFor(wantsColour(Deno.stderr)));
  }
  // A client's session must start and end whatever state the brain is in.
  return flags.includes("--hook") ? EXIT.done : exitCode;
}
