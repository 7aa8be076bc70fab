// Launches `cabecao hook`. A client discards the user's prompt on some exit codes, and the user waits for the hook, so
// it ends with 0 in time whatever happens.
import { Problem, toProblem } from "../../core/base/problem.ts";
import { hookRuleNamed } from "../../core/features/hooks/clients.ts";
import { recordRun } from "../../core/features/hooks/runs.ts";
import { stateDirOf } from "../../core/store/brain/state_dir.ts";
import { commandSpecs } from "../_specs.ts";
import { Args } from "../args.ts";
import { reportProblem, styleFor } from "../output.ts";
import type { Launch } from "./launch.ts";
import { describeHost, locateBrain } from "./machine.ts";
import { type Invocation, parse } from "./parse.ts";
import { runWorker } from "./worker_host.ts";

/** From the runtime's start. It leaves room within two seconds for that start and for the exit, on a busy machine. */
const TIME_LIMIT_MS = 1_600;

function whenOutOfTime(fail: (problem: Problem) => void): void {
  const problem = new Problem(
    "unavailable",
    "It ran out of time, and added nothing.",
    "If this goes on, run `cabecao reindex`.",
  );
  // `setTimeout` would take 6 ms to load.
  const signal = AbortSignal.timeout(Math.max(0, Math.round(TIME_LIMIT_MS - performance.now())));
  signal.addEventListener("abort", () => fail(problem));
}

/** The command line may be what is wrong, so the client and the brain are picked out of its words. */
function recordFailure(argv: string[], problem: Problem): void {
  const { name } = hookRuleNamed(argv.slice(argv.indexOf("hook") + 1).find((word) => /^\w/.test(word)) ?? "");
  const flag = argv.includes("--brain") ? argv[argv.indexOf("--brain") + 1] : undefined;
  const brain = locateBrain(flag, describeHost(""));
  if (brain) recordRun(stateDirOf(brain), name, undefined, problem);
}

/** Some clients show what a hook writes to stderr in the conversation, so only a person who runs it is told. */
function tellPerson(error: unknown): void {
  if (Deno.stderr.isTerminal()) reportProblem(toProblem(error), "hook", false, styleFor(false));
}

/** The command line that `install-client` writes. Setting up the parser for it would take a twentieth of the time. */
function asInstalled(argv: string[]): Invocation | undefined {
  const [command, client, flag, brain] = argv;
  const spec = commandSpecs.find(({ name }) => name === command);
  const isUsual = argv.length === 2 || (argv.length === 4 && flag === "--brain");
  return spec && isUsual && /^\w/.test(client) ? { spec, args: { client }, brain } : undefined;
}

async function run(argv: string[], describe: (invocation: Invocation) => Launch): Promise<void> {
  const invocation = asInstalled(argv) ?? parse(argv);
  if (!invocation) return;
  const { name } = hookRuleNamed(new Args(invocation.args).text("client") ?? "");
  if (Deno.stdin.isTerminal()) {
    return tellPerson(new Problem("usage", "It reads a client's event on stdin.", "Run `cabecao hook --help`."));
  }
  // A hook inherits the user's terminal, but what it prints goes to an agent.
  const launch = describe({ ...invocation, as: invocation.as ?? name });
  const outOfTime = Promise.withResolvers<never>();
  // Setting the timer takes 3 ms, so it is done while the worker loads.
  await Promise.race([runWorker("command", launch, () => whenOutOfTime(outOfTime.reject)), outOfTime.promise]);
}

/** Interrupted work is left to the next command, since finishing it may mean waiting for a lock. */
export async function launchHook(argv: string[], describe: (invocation: Invocation) => Launch): Promise<void> {
  try {
    await run(argv, describe);
  } catch (error) {
    tellPerson(error);
    try {
      recordFailure(argv, toProblem(error));
    } catch {
      // With no such client or brain there is nowhere to record it. `doctor` finds either from the client's settings.
    }
  }
}
