import { Problem, toProblem } from "../core/base/problem.ts";
import { warn } from "../core/base/warn.ts";
import { audited } from "../core/change/audit/log.ts";
import type { Caller } from "../core/change/caller.ts";
import { agentVariable } from "../core/change/identity.ts";
import { recover } from "../core/operations/recovery/recover.ts";
import { operationModules } from "../core/operations/runner/registry.ts";
import { Brain, type BrainOptions } from "../core/store/brain/brain.ts";
import { commandModules } from "./_command_modules.ts";
import { Args } from "./args.ts";
import type { Cli, Command, Outcome } from "./command.ts";
import type { WorkerHost } from "./door.ts";
import type { Launch } from "./launcher/launch.ts";
import { operationCommand } from "./operation_command.ts";
import { EXIT, printJson, printLine, reportProblem, styleFor, write } from "./output.ts";
import { Progress } from "./progress.ts";
import { Terminal } from "./terminal.ts";

async function loadCommand({ source, command }: Launch): Promise<Command> {
  if ("operation" in source) return operationCommand((await operationModules[source.operation]()).default);
  return [(await commandModules[source.module]()).default].flat().find(({ name }) => name === command)!;
}

/** For commands that are the user's alone only with some flag. The others declare `userOnly`. */
export function requireUser({ caller, host }: Pick<Cli, "caller" | "host">, what: string): void {
  if (caller.kind === "user") return;
  const variable = agentVariable(host.env);
  throw new Problem(
    "human_only",
    `Only the user may run \`${what}\`, and this process is an agent's${variable ? ` (${variable} is set)` : ""}.`,
    "Ask the user to run it in a terminal of their own.",
  );
}

function print({ data, text, raw }: Outcome, { json, command }: Launch): void {
  if (json && data) printJson({ ok: true, command, data });
  else if (raw !== undefined) write(Deno.stdout, raw);
  else if (text) printLine(Deno.stdout, text);
}

/** Runs one command inside the worker, prints its outcome, and gives the exit code. */
export async function runCommand(launch: Launch, host: WorkerHost, survey?: BrainOptions["survey"]): Promise<number> {
  // A server waits for ever, and a program that reads JSON from a terminal wants nothing else there.
  const serves = /^(mcp|serve)\b/.test(launch.command);
  using progress = new Progress(Deno.stderr.isTerminal() && !serves && !launch.json && launch.host.env.TERM !== "dumb");
  const onProgress = (done: number, total: number): void => progress.show("Indexing", done, total);
  const brain = launch.brain === undefined ? undefined : new Brain(launch.brain, host, { onProgress, survey });
  const caller: Caller = { ...launch.identity, channel: "cli" };
  const cli: Cli = {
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
  try {
    const command = await loadCommand(launch);
    const run = (): Promise<Outcome> => {
      if (command.userOnly) requireUser(cli, `cabecao ${command.name}`);
      return command.run(new Args(launch.args), cli);
    };
    const logged = brain && (command.userOnly || command.audited);
    const outcome = await (logged ? audited({ brain, caller }, command.name, {}, run) : run());
    progress.hold();
    print(outcome, launch);
    return outcome.exitCode ?? EXIT.done;
  } catch (error) {
    progress.hold();
    return reportProblem(
      toProblem(error),
      launch.command,
      launch.json,
      styleFor(launch.colour && Deno.stderr.isTerminal()),
    );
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
