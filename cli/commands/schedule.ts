import { Problem } from "../../core/base/problem.ts";
import { plural } from "../../core/base/style.ts";
import { readLastSync, syncLogPath } from "../../core/features/sync/report.ts";
import { scheduleOff, scheduleOn, scheduleStatus } from "../../core/setup/schedule/mod.ts";
import type { Cli, Command } from "../command.ts";

const DEFAULT_MINUTES = 30;
const MAX_MINUTES = 24 * 60;
const ACTIONS = ["on", "off", "status"] as const;

function applyAction(
  action: typeof ACTIONS[number],
  minutes: number,
  { brain, host }: Cli,
): ReturnType<typeof scheduleStatus> {
  const { scheduler } = host.launcher;
  if (action === "on") return scheduleOn(brain, scheduler, minutes);
  if (action === "off") return scheduleOff(brain, scheduler);
  return scheduleStatus(brain, scheduler);
}

export default {
  name: "schedule",
  summary: "Sync every so often, through launchd, a systemd user timer, cron or Task Scheduler.",
  group: "Sync",
  profile: "schedule",
  audited: true,
  arguments: [{ name: "action", description: "What to do (default: status)", choices: ACTIONS }],
  options: [{ name: "interval", value: "minutes", description: `With on: how often (default: ${DEFAULT_MINUTES})` }],
  examples: [
    "cabecao schedule on",
    "cabecao schedule on --interval 10",
    "cabecao schedule status",
    "cabecao schedule off",
  ],
  async run(args, cli) {
    const { brain, style } = cli;
    const action = args.choice("action", ACTIONS) ?? "status";
    const minutes = args.number("interval", { min: 1, max: MAX_MINUTES }) ?? DEFAULT_MINUTES;
    if (!Number.isInteger(minutes) || (args.has("interval") && action !== "on")) {
      throw new Problem(
        "usage",
        "--interval takes whole minutes, and goes with `on`.",
        "Try: cabecao schedule on --interval 10",
      );
    }
    const status = await applyAction(action, minutes, cli);
    const { enabled, scheduler, interval, problem } = status;
    const last = readLastSync(brain);
    const log = syncLogPath(brain);
    const text = [
      enabled
        ? `Syncing every ${plural(interval!, "minute")}, through ${scheduler}. Results go to ${log}`
        : "No sync is scheduled.",
      action === "on" && interval !== minutes && `${scheduler} cannot keep an even ${minutes} minutes.`,
      problem && style.yellow(`${problem} Run \`cabecao schedule on\` again.`),
      action === "status" && last && style.dim(`Last sync, ${last.time}: ${last.message}`),
    ].filter(Boolean).join("\n");
    return { data: { ...status, log }, text };
  },
} satisfies Command;
