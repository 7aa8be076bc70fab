import { plural } from "../../core/base/style.ts";
import { diagnose } from "../../core/setup/doctor/mod.ts";
import type { Command } from "../command.ts";
import { EXIT } from "../output.ts";

const STATUS_WIDTH = 8;
const NAME_WIDTH = 9;

export default {
  name: "doctor",
  summary: "Check git, the brain, the remote, the sandbox, locks, clients and the schedule, each with its fix.",
  details: "It changes nothing. It exits with 1 on an error, and with 0 on warnings alone.",
  group: "Check",
  profile: "doctor",
  options: [{ name: "offline", description: "Do not contact the remote" }],
  examples: ["cabecao doctor", "cabecao doctor --offline --json"],
  async run(args, cli) {
    const { host, style } = cli;
    const checks = await diagnose(host, cli.hasBrain ? cli.brain : undefined, args.flag("offline"));
    const errors = checks.filter(({ status }) => status === "error").length;
    const warnings = checks.filter(({ status }) => status === "warning").length;
    const paint = { ok: style.green, skipped: style.dim, warning: style.yellow, error: style.red };
    const lines: string[] = [];
    for (const { name, status, message, fix } of checks) {
      lines.push(`${paint[status](status.padEnd(STATUS_WIDTH))} ${style.bold(name.padEnd(NAME_WIDTH))} ${message}`);
      if (fix) lines.push(`${"".padEnd(STATUS_WIDTH)} ${"".padEnd(NAME_WIDTH)} ${style.dim("Fix:")} ${fix}`);
    }
    const total = errors + warnings === 0
      ? "All is well."
      : `${plural(errors, "error")}, ${plural(warnings, "warning")}.`;
    return {
      data: { checks, errors, warnings },
      text: [...lines, "", total].join("\n"),
      exitCode: errors > 0 ? EXIT.failed : EXIT.done,
    };
  },
} satisfies Command;
