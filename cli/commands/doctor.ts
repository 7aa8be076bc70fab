import { plural, type Style } from "../../core/base/style.ts";
import { diagnose, type Finding } from "../../core/setup/doctor/mod.ts";
import type { SelfTestReport } from "../../core/setup/self_test/mod.ts";
import type { Command, Outcome } from "../command.ts";
import { EXIT } from "../output.ts";

const STATUS_WIDTH = 8;
const NAME_WIDTH = 9;

function statusColumns(status: Finding["status"], name: string, style: Style): string {
  const paint = { ok: style.green, skipped: style.dim, warning: style.yellow, error: style.red };
  return `${paint[status](status.padEnd(STATUS_WIDTH))} ${style.bold(name.padEnd(NAME_WIDTH))}`;
}

function selfTestOutcome(report: SelfTestReport, style: Style): Outcome {
  const { version, build, target, deno, git, checks } = report;
  const heading = `cabecao ${version}, ${build}, ${target}, Deno ${deno}, git ${git ?? "not found"}`;
  const rows = checks.map(({ name, status, ms, message }) =>
    `${statusColumns(status, name, style)} ${message ?? style.dim(`${ms} ms`)}`
  );
  const errors = checks.filter(({ status }) => status === "error").length;
  const total = errors === 0 ? "This copy works." : `${plural(errors, "error")}. Put this report in a bug report.`;
  return {
    data: { ...report, errors, warnings: 0 },
    text: [heading, "", ...rows, "", total].join("\n"),
    exitCode: errors > 0 ? EXIT.failed : EXIT.done,
  };
}

export default {
  name: "doctor",
  summary: "Check git, the brain, the remote, the sandbox, locks, clients and the schedule, each with its fix.",
  details: "It changes nothing. It exits with 1 on an error, and with 0 on warnings alone.",
  group: "Check",
  profile: "doctor",
  options: [{ name: "offline", description: "Do not contact the remote" }, {
    name: "self-test",
    description: "Prove this copy in a throwaway brain, and print a report that is safe to share",
  }],
  examples: ["cabecao doctor", "cabecao doctor --offline --json", "cabecao doctor --self-test"],
  async run(args, cli) {
    const { host, style } = cli;
    if (args.flag("self-test")) {
      cli.progress("Testing this copy");
      return selfTestOutcome(await host.launcher.self_test.run(), style);
    }
    const checks = await diagnose(host, cli.hasBrain ? cli.brain : undefined, args.flag("offline"));
    const errors = checks.filter(({ status }) => status === "error").length;
    const warnings = checks.filter(({ status }) => status === "warning").length;
    const lines: string[] = [];
    for (const { name, status, message, fix } of checks) {
      lines.push(`${statusColumns(status, name, style)} ${message}`);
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
