import { plural } from "../../core/base/style.ts";
import { diagnose } from "../../core/setup/doctor/mod.ts";
import type { Command } from "../command.ts";
import { EXIT } from "../output.ts";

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
    const [errors, warnings] = ["error", "warning"].map((wanted) =>
      checks.filter(({ status }) => status === wanted).length
    );
    const paint = { ok: style.green, skipped: style.dim, warning: style.yellow, error: style.red };
    const lines = checks.flatMap(({ name, status, message, fix }) => [
      `${paint[status](status.padEnd(8))} ${style.bold(name.padEnd(9))} ${message}`,
      ...fix ? [`${" ".repeat(19)}${style.dim("Fix:")} ${fix}`] : [],
    ]);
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
