import { Problem } from "../../core/base/problem.ts";
import type { Style } from "../../core/base/style.ts";
import { type FileReport, setUpObsidian } from "../../core/setup/obsidian/mod.ts";
import type { Command } from "../command.ts";
import { EXIT } from "../output.ts";

const isChange = ({ action }: FileReport): boolean => action === "added" || action === "removed";

function paintFor(report: FileReport, style: Style): (text: string) => string {
  if (isChange(report)) return style.green;
  return report.action === "skipped" ? style.red : style.dim;
}

function renderFile(report: FileReport, style: Style): string {
  const { path, action, detail } = report;
  const paint = paintFor(report, style);
  return `${paint(action.padEnd(10))}${path}${detail ? style.dim(`  ${detail}`) : ""}`;
}

function closingLine(
  root: string,
  { remove, dryRun, changed }: Record<"remove" | "dryRun" | "changed", boolean>,
): string {
  if (dryRun) return "Dry run: nothing was changed.";
  if (!changed) return "Nothing was changed.";
  if (remove) return "The next `cabecao sync` commits this.";
  return `Open ${root} as a vault in Obsidian, and import the template in Web Clipper's settings.`;
}

export default [
  {
    name: "obsidian",
    summary: "Fit the brain out for Obsidian.",
    group: "Set up",
    profile: "none",
    examples: ["cabecao obsidian setup"],
    run: () => Promise.reject(new Problem("usage", "Name a subcommand.", "Run `cabecao obsidian setup`.")),
  },
  {
    name: "obsidian setup",
    summary: "Add graph colours, property types, Bases dashboards and a Web Clipper template.",
    details: "No value of yours is replaced. Close the vault in Obsidian first, or it may overwrite the settings.",
    group: "Set up",
    profile: "obsidian",
    audited: true,
    options: [
      { name: "dry-run", description: "Say what would change, and change nothing" },
      { name: "remove", description: "Take out what was added, except what you have changed since" },
    ],
    examples: ["cabecao obsidian setup", "cabecao obsidian setup --remove --dry-run"],
    async run(args, { brain, caller, style }) {
      const remove = args.flag("remove");
      const dryRun = args.flag("dry-run");
      const files = await setUpObsidian({ brain, caller }, { remove, dryRun });
      const changed = !dryRun && files.some(isChange);
      const closing = closingLine(brain.root, { remove, dryRun, changed });
      return {
        data: { files, changed, dry_run: dryRun },
        text: [...files.map((file) => renderFile(file, style)), "", closing].join("\n"),
        exitCode: files.some(({ action }) => action === "skipped") ? EXIT.failed : EXIT.done,
      };
    },
  },
] satisfies Command[];
