import type { Style } from "../../core/base/style.ts";
import type { Command } from "../command.ts";
import type { ProfileReport } from "../launcher/services/sandbox.ts";
import { EXIT } from "../output.ts";
import type { Probe } from "../probes.ts";

const ROWS = ["commands", "read", "write", "run", "net"] as const;
const LABEL_WIDTH = 9;

function renderProfile(report: ProfileReport, probes: Probe[], style: Style): string {
  const lines = [`${style.bold(report.profile)}  ${report.summary}`];
  for (const row of ROWS) lines.push(`  ${style.dim(row.padEnd(LABEL_WIDTH))}${report[row].join(", ") || "none"}`);
  for (const { attempt, denied } of probes.filter(({ profile }) => profile === report.profile)) {
    const verdict = denied ? style.green("denied".padEnd(LABEL_WIDTH)) : style.red("ALLOWED".padEnd(LABEL_WIDTH));
    lines.push(`  ${verdict}${attempt}`);
  }
  return lines.join("\n");
}

export default {
  name: "sandbox",
  summary: "Show what each command may reach, and prove it with real attempts.",
  group: "Check",
  profile: "sandbox",
  examples: ["cabecao sandbox", "cabecao sandbox --json"],
  async run(_args, { host, style }) {
    const data = await host.launcher.sandbox.inspect();
    const blocks = data.profiles.map((report) => renderProfile(report, data.probes, style));
    const denied = data.probes.filter(({ denied }) => denied).length;
    const text = [...blocks, `${denied} of ${data.probes.length} attempts were denied by the runtime.`].join("\n\n");
    return { data, text, exitCode: denied === data.probes.length ? EXIT.done : EXIT.failed };
  },
} satisfies Command;
