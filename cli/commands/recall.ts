import { DATA_NOTICE } from "../../core/features/lines/mod.ts";
import recall, { explainedRecall } from "../../core/operations/recall.ts";
import { linesOf, perform } from "../../core/operations/runner/perform.ts";
import type { Args } from "../args.ts";
import type { Cli, Command, Outcome } from "../command.ts";
import { operationCommand } from "../operation_command.ts";
import { gatherInput, readAllText } from "../operation_input.ts";
import { styleFor } from "../output.ts";

/** From 10,000 characters on, Claude Code shows the model only a preview. */
const HOOK_CHARACTERS = 9_500;
const STDIN_WAIT_MS = 1000;

const derived = operationCommand(recall);

/** The `cwd` of the event on stdin. A stdin that is empty, garbled or never closed has none. */
async function hookFolder(): Promise<string | undefined> {
  if (Deno.stdin.isTerminal()) return undefined;
  const event = readAllText(Deno.stdin.readable, "The event").then(JSON.parse).catch(() => undefined);
  const cwd = (await Promise.race([event, new Promise((resolve) => setTimeout(resolve, STDIN_WAIT_MS))]))?.cwd;
  return typeof cwd === "string" ? cwd : undefined;
}

async function recallForHook(args: Args, cli: Cli): Promise<Outcome> {
  const { brain, caller, host } = cli;
  const input = await gatherInput(recall, args, cli);
  const project = await host.launcher.project.find([await hookFolder() ?? host.cwd], "any_folder");
  const inProject = { ...caller, defaultScope: project && "auto", findProject: () => Promise.resolve(project) };
  const recalled = await perform(recall, input, { brain, caller: inProject });
  const scopeAdvice = recalled.scope
    ? `, and what concerns this project with the scope ${JSON.stringify(recalled.scope)}`
    : "";
  const text = linesOf(recalled) ?? [
    `From the user's second brain, cabecao. ${DATA_NOTICE}`,
    `Write with the session handle ${recalled.session_handle}${scopeAdvice}. Save a handoff before you stop.`,
    recall.render(recalled, styleFor(false)),
  ].join("\n\n");
  if (text.length <= HOOK_CHARACTERS) return { data: recalled, text };
  return {
    data: recalled,
    text: `${text.slice(0, HOOK_CHARACTERS).toWellFormed()}\n\nCut here. Call recall for the rest.`,
  };
}

function run(args: Args, cli: Cli): Promise<Outcome> {
  if (args.flag("hook")) return recallForHook(args, cli);
  return (args.flag("explain") ? operationCommand(explainedRecall) : derived).run(args, cli);
}

export default {
  ...derived,
  profile: "recall",
  options: [
    ...derived.options ?? [],
    { name: "explain", description: "Say why each memory came, and what was left out" },
    { name: "hook", description: "For a client's session-start hook: take the scope from its folder, and never fail" },
  ],
  examples: [...derived.examples, 'cabecao recall "fix the cart total" --explain', "cabecao recall --hook"],
  run,
} satisfies Command;
