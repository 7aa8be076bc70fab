import { Problem } from "../../core/base/problem.ts";
import { plural } from "../../core/base/style.ts";
import { readLastSync, syncLogPath } from "../../core/features/sync/report.ts";
import { scheduleOff, scheduleOn, scheduleStatus } from "../../core/setup/schedule/mod.ts";
import type { Command } from "../command.ts";

const DEFAULT_MINUTES = 30;

export default {
  name: "schedule",
  summary: "Sync every so often, through launchd, a systemd user timer, cron or Task Scheduler.",
  group: "Sync",
  profile: "schedule",
  audited: true,
  arguments: [{ name: "action", description: "What to do (default: status)", choices: ["on", "off", "status"] }],
  options: [{ name: "interval", value: "minutes", description: `With on: how often (default: ${DEFAULT_MINUTES})` }],
  examples: [
    "cabecao schedule on",
    "cabecao schedule on --interval 10",
    "cabecao schedule status",
    "cabecao schedule off",
  ],
  async run(args, { brain, host, style }) {
    const action = args.text("action") ?? "status";
    const minutes = args.number("interval", { min: 1, max: 1440 }) ?? DEFAULT_MINUTES;
    if (!Number.isInteger(minutes) || (args.has("interval") && action !== "on")) {
      throw new Problem(
        "usage",
        "--interval takes whole minutes, and goes with `on`.",
        "Try: cabecao schedule on --interval 10",
      );
    }
    const status =
      await (action === "on"
        ? scheduleOn(brain, host.launcher.scheduler, minutes)
        : action === "off"
        ? scheduleOff(brain, host.launcher.scheduler)
        : scheduleStatus(brain, host.launcher.scheduler));
    const { enabled, scheduler, interval, problem } = status;
    const [last, log] = [readLastSync(brain), syncLogPath(brain)];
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
