import type { Style } from "../../core/base/style.ts";
import { describeImport, type Imported } from "../../core/features/import/mod.ts";
import { importOperation } from "../../core/operations/shared/import.ts";
import type { Command } from "../command.ts";
import { runOperation, YES_OPTION } from "../operation_command.ts";
import { readAllText } from "../operation_input.ts";
import { EXIT } from "../output.ts";

function renderOmissions({ skipped, skipped_total, ignored, ignored_total }: Imported, style: Style): string[] {
  const more = (count: number): string[] => count > 0 ? [style.dim(`… and ${count} more.`)] : [];
  return [
    ...ignored.map(({ place, reason }) => style.dim(`Ignored ${place}: it ${reason}.`)),
    ...more(ignored_total - ignored.length),
    ...skipped.map(({ place, reason }) => `${style.yellow("Skipped")} ${place}: it ${reason}.`),
    ...more(skipped_total - skipped.length),
    ...skipped_total > 0 ? [`${style.bold("Next")}: Correct those and import again; only what is new is added.`] : [],
  ];
}

export default {
  name: "import",
  summary: "Bring in the MCP memory server's JSONL or Claude Code's memory folders.",
  details: "It is one operation, which `undo` takes back. An agent may name only paths in the brain, or -.",
  group: "Set up",
  profile: "import",
  arguments: [{
    name: "paths",
    description: "A memory.jsonl (- for stdin), a memory folder, or ~/.claude/projects",
    required: true,
    variadic: true,
  }],
  options: [
    { name: "scope", value: "scope", description: "Give every note this scope: global or project:<name>" },
    { name: "dry-run", description: "Show the diff and change nothing" },
    YES_OPTION,
    { name: "confirm", value: "token", description: "The token from an earlier call that needed confirmation" },
    { name: "session", value: "handle", description: "The session that this belongs to, from `recall`" },
  ],
  examples: ["cabecao import ~/.claude/projects --dry-run", "cabecao import memory.jsonl"],
  async run(args, cli) {
    const paths = args.list("paths");
    const dryRun = args.flag("dry-run");
    const piped = paths.includes("-") ? await readAllText(Deno.stdin.readable, "The input") : "";
    const input = {
      paths,
      scope: args.text("scope"),
      dry_run: dryRun,
      confirm_token: args.text("confirm"),
      session_handle: args.text("session"),
    };
    const outcome = await runOperation(importOperation(piped, cli.progress), input, cli, args.flag("yes"));
    if (outcome.exitCode) return outcome;
    const result = outcome.data as Imported;
    const preview = dryRun && result.created + result.updated > 0 ? [describeImport(result, "Would import")] : [];
    return {
      data: result,
      text: [outcome.text, ...preview, ...renderOmissions(result, cli.style)].join("\n"),
      exitCode: result.skipped_total > 0 ? EXIT.failed : EXIT.done,
    };
  },
} satisfies Command;
