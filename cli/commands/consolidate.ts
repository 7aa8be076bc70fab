import { commandLine } from "../../core/base/shell.ts";
import { Problem } from "../../core/base/problem.ts";
import { plural, type Style } from "../../core/base/style.ts";
import { audited } from "../../core/change/audit/log.ts";
import { unattendedPrompt } from "../../core/features/consolidate/instructions.ts";
import type { Material } from "../../core/features/consolidate/material.ts";
import type { RunPermissions } from "../../core/features/consolidate/record.ts";
import { requireCanWriteUnattended, type RunResult, runUnattended } from "../../core/features/consolidate/run.ts";
import { newConsolidationId, requireNoOtherRun } from "../../core/features/consolidate/session.ts";
import operation from "../../core/operations/consolidate.ts";
import { perform } from "../../core/operations/runner/perform.ts";
import { renderFinished, renderMaterial } from "../../core/operations/shared/render_consolidation.ts";
import type { Args } from "../args.ts";
import type { Cli, Command, OptionSpec, Outcome } from "../command.ts";
import type { Job } from "../launcher/agent/job.ts";
import { joinLines } from "../lines.ts";
import { operationCommand } from "../operation_command.ts";
import { EXIT } from "../output.ts";
import { requireUser } from "../run.ts";

const DEFAULT_MINUTES = 20;
const MAX_MINUTES = 24 * 60;
const USER_ONLY_FLAGS = ["allow-forget", "allow-elevated"];
const RUN_OPTIONS: OptionSpec[] = [
  { name: "run", description: "Have an agent do all of it, unattended" },
  { name: "agent", value: "name", description: "claude-code or codex (default: `agent` in config.json)" },
  { name: "model", value: "name", description: "The model that the agent uses" },
  { name: "timeout", value: "minutes", description: `When to end and revert the run (default: ${DEFAULT_MINUTES})` },
  { name: "allow-forget", description: "For the user: let the agent archive notes" },
  { name: "allow-elevated", description: "For the user: let the agent make elevated changes, to be reviewed" },
  { name: "dry-run", description: "Show the agent's command and the material, and start nothing" },
];

function containerNotice({ container, agent }: Job, style: Style): string {
  if ("command" in container) return `${agent.name} runs in a bubblewrap container, with no sight of the brain.`;
  const risk = "Only its own flags keep it from the files of your account.";
  return style.yellow(`${agent.name} runs without a container: ${container.missing}. ${risk}`);
}

async function dryRun(job: Job, prompt: string, minutes: number, cli: Cli): Promise<Outcome> {
  const { agent, installed, command, container, env, mcpConfig } = job;
  const { style } = cli;
  const material = await perform(operation, { action: "material" }, cli) as Material;
  const containerCommand = "command" in container ? container.command : null;
  const environment = Object.keys(env).sort();
  const data = {
    status: "dry_run",
    agent: agent.id,
    installed,
    command,
    container: containerCommand && "bubblewrap",
    container_command: containerCommand,
    environment,
    mcp_config: mcpConfig.content,
    timeout_minutes: minutes,
    prompt,
    ...material,
  };
  const plan = joinLines([
    containerNotice(job, style),
    !installed && style.yellow(`${agent.program} is not on PATH.`),
    `${style.bold("Command")}: ${commandLine(command)}`,
    `${style.bold("Variables")}: ${environment.join(", ")}`,
    `${style.bold("MCP")}: ${JSON.stringify(mcpConfig.content)}`,
    `${style.bold("Time limit")}: ${plural(minutes, "minute")}`,
  ]);
  const closing = style.dim("Dry run: nothing was started or changed.");
  const text = [renderMaterial(material, style), plan, closing].join("\n\n");
  return { data, text };
}

function renderRevert(result: Exclude<RunResult, { status: "ok" }>, style: Style): string {
  const { reverted, not_reverted, revert_pending, restore_point } = result;
  if (revert_pending) return `Its writes are not reverted yet. ${revert_pending} The next cabecao command tries again.`;
  if (not_reverted.length > 0) {
    return joinLines([
      "Its writes were reverted, except where that would lose someone else's work:",
      ...not_reverted.map(({ path, reason }) => `  ${style.bold(path)} ${reason}`),
      `Compare with: git diff ${restore_point}`,
    ]);
  }
  return reverted > 0 ? `Reverted ${plural(reverted, "write")}.` : "It had written nothing.";
}

function renderRun(result: RunResult, style: Style): string {
  const log = style.dim(`Log: ${result.log}`);
  if (result.status === "ok") return `${renderFinished(result, style)}\n${log}`;
  return joinLines([style.red(`The consolidation failed: ${result.message}.`), renderRevert(result, style), log]);
}

async function runAgent(args: Args, cli: Cli, allowed: RunPermissions): Promise<Outcome> {
  const { brain, caller, host, style, terminal } = cli;
  const timeoutMinutes = args.number("timeout", { min: 0.001, max: MAX_MINUTES }) ?? DEFAULT_MINUTES;
  const launcher = host.launcher.agent;
  const id = newConsolidationId();
  const job = await launcher.preview(id);
  if (args.flag("dry-run")) return await dryRun(job, unattendedPrompt(id, allowed), timeoutMinutes, cli);

  const { agent } = job;
  const result = await audited(cli, "consolidate", {}, () => {
    if (caller.kind === "agent") requireCanWriteUnattended(brain, caller.client);
    requireCanWriteUnattended(brain, agent.id);
    requireNoOtherRun(brain);
    if (!job.installed) {
      const next = `Install it with \`npm install -g ${agent.package}\`, or choose another with --agent.`;
      throw new Problem("not_found", `${agent.name} was not found: there is no ${agent.program} on PATH.`, next);
    }
    terminal.say(containerNotice(job, style));
    terminal.say(`It has ${plural(timeoutMinutes, "minute")}. Ctrl-C or \`cabecao pause\` ends and reverts the run.`);
    return runUnattended(brain, { id, agent: agent.id, allowed, timeoutMinutes }, launcher);
  });
  return {
    data: { ...result, container: "command" in job.container ? "bubblewrap" : null },
    text: renderRun(result, style),
    exitCode: result.status === "ok" ? EXIT.done : EXIT.failed,
  };
}

const derived = operationCommand(operation);

/** The flags of `--run` and those of the plain operation do not mix. */
function requireMatchingFlags(args: Args): void {
  const isRun = args.flag("run");
  const foreignOptions = isRun ? derived.options ?? [] : RUN_OPTIONS;
  const stray = foreignOptions.find(({ name }) => args.has(name));
  if (!stray) return;
  const message = isRun ? `--run takes no ${stray.name}.` : `--${stray.name} goes with --run.`;
  throw new Problem("usage", message, "Run `cabecao consolidate --help`.");
}

const consolidate: Command = {
  ...derived,
  details: "`start` tags a restore point and shows what repeats or clashes, `material` only shows it, and `finish` " +
    "joins what was written under the id into one commit. With --run an agent does it all.",
  profile: "consolidate",
  options: [...RUN_OPTIONS, ...derived.options ?? []],
  examples: [...derived.examples, "cabecao consolidate --run --dry-run", "cabecao consolidate --run --model haiku"],
  run(args, cli) {
    for (const flag of USER_ONLY_FLAGS) {
      if (args.flag(flag)) requireUser(cli, `cabecao consolidate --${flag}`);
    }
    requireMatchingFlags(args);
    if (!args.flag("run")) return derived.run(args, cli);
    return runAgent(args, cli, { forget: args.flag("allow-forget"), elevated: args.flag("allow-elevated") });
  },
};

const relay: Command = {
  name: "mcp-relay",
  summary: "Inside a consolidation's container, reach its MCP server.",
  group: "Serve",
  profile: "relay",
  hidden: true,
  options: [{ name: "consolidation", value: "id", description: "The run's id" }],
  examples: ["cabecao mcp-relay --consolidation c_01JD5M8Y3V7Q2K9T4W6XZBCAHN"],
  async run(_args, { host }) {
    await host.launcher.relay.connect();
    return {};
  },
};

export default [consolidate, relay];
