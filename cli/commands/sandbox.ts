import type { Command } from "../command.ts";
import { EXIT } from "../output.ts";

export default {
  name: "sandbox",
  summary: "Show what each command may reach, and prove it with real attempts.",
  group: "Check",
  profile: "sandbox",
  examples: ["cabecao sandbox", "cabecao sandbox --json"],
  async run(_args, { host, style }) {
    const data = await host.launcher.sandbox.inspect();
    const blocks = data.profiles.map((report) =>
      [
        `${style.bold(report.profile)}  ${report.summary}`,
        ...(["commands", "read", "write", "run", "net"] as const)
          .map((key) => `  ${style.dim(key.padEnd(9))}${report[key].join(", ") || "none"}`),
        ...data.probes.filter(({ profile }) => profile === report.profile)
          .map(({ attempt, denied }) => `  ${denied ? style.green("denied   ") : style.red("ALLOWED  ")}${attempt}`),
      ].join("\n")
    );
    const denied = data.probes.filter(({ denied }) => denied).length;
    const text = [...blocks, `${denied} of ${data.probes.length} attempts were denied by the runtime.`].join("\n\n");
    return { data, text, exitCode: denied === data.probes.length ? EXIT.done : EXIT.failed };
  },
} satisfies Command;
