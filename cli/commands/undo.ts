import { renderEntries } from "../../core/operations/shared/render.ts";
import undo from "../../core/operations/undo.ts";
import { summarizeEntry } from "../../core/store/history/summary.ts";
import type { Command } from "../command.ts";
import { operationCommand } from "../operation_command.ts";

const MAX_LISTED = 20;

const derived = operationCommand(undo);

export default {
  ...derived,
  options: [...derived.options ?? [], { name: "list", description: "Show the latest operations, and undo nothing" }],
  async run(args, cli) {
    if (!args.flag("list")) return await derived.run(args, cli);
    const history = await cli.brain.history();
    const latest = history.entries({ operations: true, session: args.text("session") }).take(MAX_LISTED).toArray();
    const operations = latest.map((entry) => summarizeEntry(history, entry));
    return { data: { operations }, text: renderEntries(operations, cli.style).join("\n") || "No operations yet." };
  },
} satisfies Command;
