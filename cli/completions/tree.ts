// The command line as every shell's script needs it.
import { inputSchema } from "../../core/operations/runner/input.ts";
import { operationModules } from "../../core/operations/runner/registry.ts";
import type { RoutedSpec } from "../_specs.ts";
import type { OptionSpec } from "../command.ts";
import { flagOf } from "../operation_input.ts";

export interface Word {
  name: string;
  description: string;
}

export interface Flag extends Word {
  /** Present when the flag takes a value: the choices, or none when it is free. */
  values?: readonly string[];
}

/** One point of the command line, such as `cabecao rules`. */
export interface Level {
  /** The words that lead here, `cabecao` first. */
  path: string;
  /** Subcommands, and the choices of the command's arguments. */
  words: Word[];
  flags: Flag[];
}

const GLOBAL_OPTIONS: OptionSpec[] = [
  { name: "brain", value: "folder", description: "The brain to use" },
  { name: "json", description: "Print the result as JSON" },
  { name: "as", value: "name", description: "Act as the agent of this name" },
  { name: "help", description: "Show help" },
];

/** An operation checks its own choices, so its spec does not list them. */
async function choicesOf({ source }: RoutedSpec): Promise<Record<string, string[] | undefined>> {
  if (!("operation" in source)) return {};
  const { default: operation } = await operationModules[source.operation]();
  const fields = Object.entries(inputSchema(operation).properties);
  return Object.fromEntries(fields.map(([name, field]) => [flagOf(name, operation), field.enum ?? field.items?.enum]));
}

function flagsOf(options: OptionSpec[], known: Record<string, string[] | undefined> = {}): Flag[] {
  const shown = [...options, ...GLOBAL_OPTIONS].filter(({ hidden }) => !hidden);
  return shown.map(({ name, description, value, valueOptional, choices }) => ({
    name: `--${name}`,
    description,
    values: value && !valueOptional ? choices ?? known[name] ?? [] : undefined,
  }));
}

export async function levelsOf(specs: RoutedSpec[]): Promise<Level[]> {
  const shown = specs.filter(({ hidden }) => !hidden);
  const subcommandsOf = (parent: string): Word[] =>
    shown.filter(({ name }) => name.split(" ").slice(0, -1).join(" ") === parent)
      .map(({ name, summary }) => ({ name: name.split(" ").at(-1)!, description: summary }));
  const levels = shown.map(async (spec): Promise<Level> => {
    const known = await choicesOf(spec);
    const choices = (spec.arguments ?? []).flatMap(({ name, choices, description }) =>
      (choices ?? known[name] ?? []).map((name) => ({ name, description }))
    );
    const words = [...subcommandsOf(spec.name), ...choices];
    return { path: `cabecao ${spec.name}`, words, flags: flagsOf(spec.options ?? [], known) };
  });
  const flags = flagsOf([{ name: "version", description: "Show the version" }]);
  return [{ path: "cabecao", words: subcommandsOf(""), flags }, ...await Promise.all(levels)];
}
