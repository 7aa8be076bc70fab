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
    const text = [
      `The brain has schema version ${data.schema_version}, the latest, so there is nothing to migrate.`,
      ...data.steps.map((step) => `${data.dry_run ? "Would" : style.green("Done:")} ${step}`),
      ...data.steps.length === 0 ? ["Nothing was changed."] : [],
      ...data.op ? [`Restore point: ${data.restore_point}`, style.dim(`Undo with: cabecao undo --op ${data.op}`)] : [],
    ];
    return { data, text: text.join("\n") };
  },
} satisfies Command;
