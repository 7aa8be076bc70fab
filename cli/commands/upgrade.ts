import { upgrade } from "../../core/setup/upgrade/mod.ts";
import type { Command } from "../command.ts";

export default {
  name: "upgrade",
  summary: "Bring the brain up to date with this cabecao, after tagging a restore point.",
  details: "It does not install a newer cabecao.",
  group: "Set up",
  profile: "write",
  userOnly: true,
  options: [{ name: "dry-run", description: "Say what would change, and change nothing" }],
  examples: ["cabecao upgrade --dry-run", "cabecao upgrade"],
  async run(args, { brain, caller, style }) {
    const data = await upgrade({ brain, caller }, args.flag("dry-run"));
    const lines = [`The brain has schema version ${data.schema_version}, the latest, so there is nothing to migrate.`];
    const prefix = data.dry_run ? "Would" : style.green("Done:");
    for (const step of data.steps) lines.push(`${prefix} ${step}`);
    if (data.steps.length === 0) lines.push("Nothing was changed.");
    if (data.op) {
      lines.push(`Restore point: ${data.restore_point}`, style.dim(`Undo with: cabecao undo --op ${data.op}`));
    }
    return { data, text: lines.join("\n") };
  },
} satisfies Command;
