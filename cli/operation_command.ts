// Derives a command from an operation's definition: its flags, its help, and how its result is shown.
import { paintDiff, type Style } from "../core/base/style.ts";
import type { Answer, Project, Question } from "../core/change/caller.ts";
import type { WriteOutcome } from "../core/change/write/write.ts";
import type { Operation } from "../core/operations/runner/define.ts";
import { type FieldSchema, inputSchema } from "../core/operations/runner/input.ts";
import { linesOf, perform } from "../core/operations/runner/perform.ts";
import type { Args } from "./args.ts";
import type { ArgumentSpec, Cli, Command, OptionSpec, Outcome } from "./command.ts";
import { fieldsOf, flagOf, gatherInput } from "./operation_input.ts";
import { EXIT } from "./output.ts";
import { renderQuestion } from "./render_question.ts";

/** Help for the fields whose names say enough to an agent, so that the tool list can leave it out. */
const FIELD_HELP: Record<string, string> = {
  aliases: "Other names for the note",
  as_of: "Judge validity on this date",
  budget_tokens: "How large the result may be",
  confirm_token: "The token from an earlier call that needed confirmation",
  content: "The text; also from --file or stdin",
  dry_run: "Show the diff and change nothing",
  folder: "Only this folder",
  format: "With lines, a line for each note",
  id: "The note's id",
  limit: "How many at most",
  offset: "Where to go on from",
  path: "The note's path in the brain",
  session_handle: "The session that this belongs to, from `recall`",
  tags: "Tags",
  title: "The note's title",
  types: "Only notes of these types",
};
/** Arguments that take all the remaining words, so that they need no quotes. */
const FREE_TEXT_FIELDS = ["query", "task", "question"];
/** What help calls a flag's value, by the field's type. A boolean takes none. */
const VALUE_NAMES: Record<string, string | undefined> = {
  string: "text",
  integer: "n",
  number: "n",
  array: "item",
  object: "key=value",
};
export const YES_OPTION: OptionSpec = { name: "yes", description: "For the user: confirm without being asked" };
const JSON_INPUT_OPTION: OptionSpec = {
  name: "json-input",
  value: "json",
  valueOptional: true,
  description: "All arguments as JSON, here or on stdin",
};

function helpOf(field: string, schema: FieldSchema): string {
  const fieldInWords = field[0].toUpperCase() + field.slice(1).replaceAll("_", " ");
  const text = schema.description ?? FIELD_HELP[field] ?? fieldInWords;
  const choices = schema.enum ?? schema.items?.enum;
  const notes: string[] = [];
  if (choices) notes.push(choices.join(", "));
  if (schema.default !== undefined) notes.push(`default: ${schema.default}`);
  return notes.length > 0 ? `${text} (${notes.join("; ")})` : text;
}

function optionOf(operation: Operation, field: string, schema: FieldSchema): OptionSpec {
  return {
    name: flagOf(field, operation),
    description: helpOf(field, schema),
    value: VALUE_NAMES[schema.type ?? "string"],
    repeatable: schema.type === "array" || schema.type === "object",
    hidden: operation.positional?.includes(field),
  };
}

function optionsOf(operation: Operation, properties: Record<string, FieldSchema>): OptionSpec[] {
  const { session_handle, ...ownFields } = fieldsOf(properties);
  const options = Object.entries(ownFields).map(([field, schema]) => optionOf(operation, field, schema));
  options.push(optionOf(operation, "session_handle", session_handle));
  if (operation.content) {
    options.push({ name: "file", value: "path", description: `Read ${operation.content} from a file, or - for stdin` });
  }
  if (operation.effect === "write") options.push(YES_OPTION);
  options.push(JSON_INPUT_OPTION);
  return options;
}

function argumentsOf(operation: Operation, properties: Record<string, FieldSchema>): ArgumentSpec[] {
  return (operation.positional ?? []).map((field) => ({
    name: flagOf(field, operation),
    description: helpOf(field, properties[field]),
    variadic: FREE_TEXT_FIELDS.includes(field),
  }));
}

export function renderWrite(result: WriteOutcome<object>, describe: () => string, style: Style): Outcome {
  if (result.status === "declined") return { data: result, text: "Nothing was changed.", exitCode: EXIT.failed };
  if (result.status === "confirmation_required") {
    const text = `${renderQuestion(result, style)}\n\n${result.next_step}\nToken: ${result.confirm_token}`;
    return { data: result, text, exitCode: EXIT.needsConfirmation };
  }
  const lines: string[] = [];
  if (result.status === "dry_run" && result.diff) {
    lines.push(paintDiff(result.diff, style));
    for (const reason of result.reasons ?? []) lines.push(style.yellow(`Needs confirmation: it ${reason}`));
    lines.push(style.dim("Dry run: nothing was changed."));
  } else {
    lines.push(describe());
    if (result.op) lines.push(style.dim(`Undo with: cabecao undo --op ${result.op}`));
  }
  for (const detail of Object.values(result.warning_details ?? {})) lines.push(`${style.yellow("Note")}: ${detail}`);
  return { data: result, text: lines.join("\n") };
}

/** Runs an operation as the CLI's caller, with the user's confirmations asked at the terminal. */
export async function runOperation(
  operation: Operation,
  input: Record<string, unknown>,
  cli: Pick<Cli, "brain" | "host" | "caller" | "style" | "terminal" | "json">,
  yes = false,
): Promise<Outcome> {
  const { brain, caller, style, terminal } = cli;
  const ask = async (question: Question): Promise<Answer> => {
    if (yes) return "accept";
    terminal.say(renderQuestion(question, style));
    return await terminal.confirm("Go ahead?") ? "accept" : "decline";
  };
  const findProject = (): Promise<Project | undefined> => cli.host.launcher.project.find([cli.host.cwd], "any_folder");
  const context = { brain, caller: { ...caller, ask: caller.kind === "user" ? ask : undefined, findProject } };
  if (operation.effect !== "write") {
    const result = await perform(operation, input, context);
    return {
      data: result,
      text: cli.json ? "" : linesOf(result) ?? operation.render(result, style),
      exitCode: operation.exitCode?.(result),
    };
  }
  const outcome = await perform(operation, input, context);
  return renderWrite(outcome, () => "op" in outcome ? operation.render(outcome, style) : "", style);
}

/** The command that an operation's definition implies. */
export function operationCommand(operation: Operation): Command {
  const reads = operation.effect === "read";
  const { properties } = inputSchema(operation);
  return {
    name: operation.command ?? operation.name,
    summary: operation.summary,
    details: operation.guidance,
    group: reads ? "Read" : "Write",
    profile: operation.profile ?? (reads ? "search" : "write"),
    scansAhead: reads && !operation.profile,
    examples: operation.examples,
    arguments: argumentsOf(operation, properties),
    options: optionsOf(operation, properties),
    async run(args: Args, cli: Cli): Promise<Outcome> {
      const input = await gatherInput(operation, args, cli);
      return await runOperation(operation, input, cli, args.flag("yes"));
    },
  };
}
