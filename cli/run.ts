// Inside the worker: loads the command, runs it, and prints how it ended.
import { Problem, toProblem } from "../core/base/problem.ts";
import { warn } from "../core/base/warn.ts";
import { audited } from "../core/change/audit/log.ts";
import type { Caller } from "../core/change/caller.ts";
import { agentVariable } from "../core/change/identity.ts";
import { markReader } from "../core/change/policy/low_trust_shown.ts";
import { recover } from "../core/operations/recovery/recover.ts";
import { Brain, type BrainOptions } from "../core/store/brain/brain.ts";
import { Args } from "./args.ts";
import type { Cli, Command, Outcome } from "./command.ts";
import type { WorkerHost } from "./door.ts";
import type { Launch } from "./launcher/launch.ts";
import { loadCommands } from "./load_commands.ts";
import { EXIT, printJson, printLine, reportProblem, styleFor, write } from "./output.ts";
import { Progress } from "./progress.ts";
import { Terminal } from "./terminal.ts";

async function loadCommand({ source, command }: Launch): Promise<Command> {
  const commands = await loadCommands(source);
  // An operation has one command, which a hyphenated name also reaches.
  return commands.find(({ name }) => name === command) ?? commands[0];
}

/** For commands that are the user's alone only with some flag. The others declare `userOnly`. */
export function requireUser({ caller, host }: Pick<Cli, "caller" | "host">, what: string): void {
  if (caller.kind === "user") return;
  const variable = agentVariable(host.env);
  const evidence = variable ? ` (${variable} is set)` : "";
  throw new Problem(
    "human_only",
    `Only the user may run \`${what}\`, and this process is an agent's${evidence}.`,
    "Ask the user to run it in a terminal of their own.",
  );
}

function print({ data, text, raw }: Outcome, { json, command }: Launch): void {
  if (json && data) printJson({ ok: true, command, data });
  else if (raw !== undefined) write(Deno.stdout, raw);
  else if (text) printLine(Deno.stdout, text);
}

/** A server waits for ever, and a program that reads JSON from a terminal wants nothing else there. */
function showsProgress({ command, json, host }: Launch): boolean {
  const isServer = /^(mcp|serve)\b/.test(command);
  return Deno.stderr.isTerminal() && host.env.TERM !== "dumb" && !isServer && !json;
}

function newCli(launch: Launch, host: WorkerHost, brain: Brain | undefined, progress: Progress): Cli {
  const caller: Caller = { ...launch.identity, channel: "cli" };
  return {
    host,
    caller,
    get brain(): Brain {
      if (brain) return brain;
      throw new Problem("not_a_brain", "No brain was found.", "Run `cabecao init`, or name one with --brain.");
    },
    hasBrain: brain !== undefined,
    paths: launch.paths,
    as: launch.as,
    json: launch.json,
    style: styleFor(launch.colour),
    terminal: new Terminal(host, progress),
    progress: (label, done, total) => progress.show(label, done, total),
  };
}

function runAndAudit(command: Command, args: Args, cli: Cli): Promise<Outcome> {
  const run = async (): Promise<Outcome> => {
    if (command.userOnly) requireUser(cli, `cabecao ${command.name}`);
    const outcome = await command.run(args, cli);
    if (cli.hasBrain) await markReader(cli, undefined, outcome.data ?? [outcome.raw, outcome.text], []);
    return outcome;
  };
  const isAudited = cli.hasBrain && (command.userOnly || command.audited);
  return isAudited ? audited({ brain: cli.brain, caller: cli.caller }, command.name, {}, run) : run();
}

/** Runs one command, prints its outcome, and gives the exit code. */
export async function runCommand(
  launch: Launch,
  host: WorkerHost,
  directoryScan?: BrainOptions["directoryScan"],
): Promise<number> {
  using progress = new Progress(showsProgress(launch));
  const onProgress = (done: number, total: number): void => progress.show("Indexing", done, total);
  const options = { onProgress, directoryScan, reader: launch.identity.kind };
  const brain = launch.brain === undefined ? undefined : new Brain(launch.brain, host, options);
  try {
    const command = await loadCommand(launch);
    const outcome = await runAndAudit(command, new Args(launch.args), newCli(launch, host, brain, progress));
    progress.hold();
    print(outcome, launch);
    return outcome.exitCode ?? EXIT.done;
  } catch (error) {
    progress.hold();
    const style = styleFor(launch.colour && Deno.stderr.isTerminal());
    return reportProblem(toProblem(error), launch.command, launch.json, style);
  } finally {
    brain?.close();
  }
}

/** A failure here must not stop reading. A write meets it again, and reports it. */
export async function recoverBrain(launch: Launch, host: WorkerHost): Promise<void> {
  const brain = new Brain(launch.brain!, host);
  try {
    await recover(brain);
  } catch (error) {
    warn("Interrupted work could not be finished yet", error);
  } finally {
    brain.close();
  }
}
