import { readSettings } from "../../core/formats/config/machine_settings.ts";
import { uninstall } from "../../core/setup/uninstall/mod.ts";
import type { Command } from "../command.ts";
import { exitCodeOf, renderChanges, shortPath } from "../setup.ts";

export default {
  name: "uninstall",
  summary: "Remove cabecao's client entries, hooks, skills, schedule, keys, models and settings. Never a brain.",
  group: "Set up",
  profile: "uninstall",
  userOnly: true,
  options: [{ name: "dry-run", description: "List what would go, and change nothing" }],
  examples: ["cabecao uninstall --dry-run", "cabecao uninstall"],
  async run(args, cli) {
    const { host, style } = cli;
    const dryRun = args.flag("dry-run");
    const brain = readSettings(host.configDir).defaultBrain ?? null;
    const { removals, kept } = await uninstall(host, dryRun);
    const lines = renderChanges(removals.map((removal) => ({ ...removal, title: removal.kind })), cli, dryRun);
    if (lines.length === 0) lines.push("There is nothing of cabecao's to remove.");
    const text = [
      ...lines,
      ...kept.map((folder) => `${shortPath(folder, host.home)} holds other files, and stays.`),
      brain ? `Your brain stays in ${brain}` : "Brains stay where they are.",
      dryRun
        ? style.dim("Dry run: nothing was changed.")
        : `Delete the program as you installed it. It is ${host.executable}`,
    ].join("\n");
    const data = { dry_run: dryRun, removals, kept, brain, executable: host.executable };
    return { data, text, exitCode: exitCodeOf(removals) };
  },
} satisfies Command;
