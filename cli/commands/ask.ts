import { plural } from "../../core/base/style.ts";
import { showContext } from "../../core/features/ask/mod.ts";
import ask, { renderOmitted } from "../../core/operations/ask.ts";
import { operation } from "../../core/operations/runner/define.ts";
import type { Command } from "../command.ts";
import { operationCommand } from "../operation_command.ts";

const askCommand = operationCommand(ask);
const showContextCommand = operationCommand(operation({
  ...ask,
  exitCode: undefined,
  lines: undefined,
  run: showContext,
  render: ({ system, prompt, notes, omitted, notice }, style) =>
    [
      ...notice ? [style.yellow(notice)] : [style.dim(system), prompt],
      style.bold(`Nothing was sent. Asking would send text from ${plural(notes.length, "note")}.`),
      renderOmitted(omitted, style),
    ].filter(Boolean).join("\n\n"),
}));

export default {
  ...askCommand,
  details: "It needs a provider (`cabecao llm on`). With no answer it shows the matching notes, and exits 5.",
  group: "Models",
  options: [...askCommand.options ?? [], { name: "show-context", description: "Print what would leave; send nothing" }],
  run(args, cli) {
    const command = args.flag("show-context") ? showContextCommand : askCommand;
    return command.run(args, cli);
  },
} satisfies Command;
