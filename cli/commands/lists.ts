// `tasks` and `tags`, which are `list` with one argument given.
import list from "../../core/operations/list.ts";
import type { Command, OptionSpec } from "../command.ts";
import { operationCommand, runOperation } from "../operation_command.ts";
import { gatherInput } from "../operation_input.ts";

const derived = operationCommand(list);

function optionsBut(...names: string[]): OptionSpec[] {
  return (derived.options ?? []).filter(({ name }) => !names.includes(name));
}

const tasks: Command = {
  ...derived,
  name: "tasks",
  summary: "List open tasks, soonest due first.",
  details: "--where and --sort take a task's text, status, mark, due or line, and its note's properties.",
  options: [
    {
      name: "status",
      value: "status",
      description: "Which tasks (default: open)",
      choices: ["open", "done", "cancelled", "all"],
    },
    ...optionsBut("tasks", "open-tasks", "count-by"),
  ],
  examples: ["cabecao tasks", "cabecao tasks --where 'due<=today'", "cabecao tasks projects --status done"],
  async run(args, cli) {
    const input = await gatherInput(list, args, cli);
    const asksForStatus = args.list("where").some((condition) => /^\W*(?:status|mark)\b/i.test(condition));
    return await runOperation(list, { tasks: args.text("status") ?? (asksForStatus ? "all" : "open"), ...input }, cli);
  },
};

const tags: Command = {
  ...derived,
  name: "tags",
  summary: "List the tags, most used first.",
  details: undefined,
  options: optionsBut("tasks", "count-by", "sort", "properties"),
  examples: ["cabecao tags", "cabecao tags projects --since 2026-01-01"],
  async run(args, cli) {
    return await runOperation(list, { ...await gatherInput(list, args, cli), count_by: "tags" }, cli);
  },
};

export default [tasks, tags];
