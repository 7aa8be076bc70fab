import { Argument, Command, CommanderError, Option } from "commander";
import { Problem } from "../../core/base/problem.ts";
import { VERSION } from "../../core/base/version.ts";
import { commandSpecs, type RoutedSpec } from "../_specs.ts";
import type { ArgValues } from "../args.ts";
import { type ArgumentSpec, GROUPS, type OptionSpec } from "../command.ts";
import { write } from "../output.ts";

export interface Invocation {
  spec: RoutedSpec;
  args: ArgValues;
  brain?: string;
  as?: string;
}

// Markdown often starts with a dash ("- [ ] milk"), and no flag holds a space. Such text is hidden from the parser.
const SHIELD = "\0";
const shield = (arg: string): string => /^-[^=]*\s/.test(arg) ? SHIELD + arg : arg;
const unshield = (arg: string): string => arg.startsWith(SHIELD) ? arg.slice(1) : arg;

function toArgument({ name, description, required, variadic, choices }: ArgumentSpec): Argument {
  const word = variadic ? `${name}...` : name;
  const argument = new Argument(required ? `<${word}>` : `[${word}]`, description);
  return choices ? argument.choices(choices) : argument;
}

function toOption({ name, description, value, valueOptional, repeatable, hidden, choices }: OptionSpec): Option {
  const option = new Option(`--${name}${!value ? "" : valueOptional ? ` [${value}]` : ` <${value}>`}`, description)
    .hideHelp(hidden ?? false);
  if (choices) option.choices(choices);
  return repeatable ? option.argParser((next: string, earlier: string[] = []) => [...earlier, next]) : option;
}

function valuesOf(command: Command, spec: RoutedSpec): ArgValues {
  const values: ArgValues = {};
  const keep = (name: string, value: ArgValues[string]): void => {
    if (typeof value === "string") values[name] = unshield(value);
    else if (Array.isArray(value)) values[name] = value.length > 0 ? value.map(unshield) : values[name];
    else if (value !== undefined) values[name] = true;
  };
  spec.arguments?.forEach(({ name }, at) => keep(name, command.processedArgs[at]));
  for (const option of command.options) {
    const given = command.getOptionValueSource(option.attributeName()) === "cli";
    if (given) keep(option.name(), command.getOptionValue(option.attributeName()));
  }
  return values;
}

/** The command that the words name, or "" when they name none. For reports made before parsing has finished. */
export function commandNamed(argv: string[]): string {
  return argv.find((word) => commandSpecs.some(({ name }) => name === word)) ?? "";
}

/** Setting up every command takes a tenth of a quick one's time, so only the one that is plainly named is. */
function specsFor(argv: string[]): RoutedSpec[] {
  const first = argv.find((word, at) =>
    word !== "--json" && ![word, argv[at - 1]].some((flag) => /^--(brain|as)$/.test(flag))
  );
  const named = commandSpecs.filter(({ name }) => name.split(" ")[0] === first);
  return named.length > 0 ? named : commandSpecs;
}

/** Undefined when help or the version was printed instead. */
export function parse(argv: string[]): Invocation | undefined {
  const program = new Command("cabecao")
    .description("A second brain in Markdown and git, shared by you and your AI agents.")
    .version(VERSION)
    .option("--brain <folder>", "The brain to use")
    .option("--json", "Print the result as JSON")
    .option("--as <name>", "Act as the agent of this name; grants nothing")
    .addHelpText("after", "\nStart with `cabecao init`. Each command's --help has examples.")
    .configureHelp({ showGlobalOptions: true, subcommandTerm: (command) => command.name() })
    .configureOutput({ writeOut: (text) => write(Deno.stdout, text), writeErr: () => {} })
    .exitOverride();
  let invocation: Invocation | undefined;
  let reached = program;
  const commands = new Map([["", program]]);
  const depth = (spec: RoutedSpec): number => spec.name.includes(" ") ? GROUPS.length : GROUPS.indexOf(spec.group);
  for (const spec of specsFor(argv).toSorted((a, b) => depth(a) - depth(b))) {
    const words = spec.name.split(" ");
    const command = commands.get(words.slice(0, -1).join(" "))!.command(words.at(-1)!, { hidden: spec.hidden })
      .summary(spec.summary)
      .description(
        [spec.summary, spec.details, spec.userOnly && "Only for the user, at a terminal."].filter(Boolean).join(" "),
      )
      .addHelpText("after", `\nExamples:\n${spec.examples.map((line) => `  ${line}`).join("\n")}`)
      .action(() =>
        void (invocation = { spec, args: valuesOf(command, spec), ...program.opts<Pick<Invocation, "brain" | "as">>() })
      );
    if (words.length === 1) command.helpGroup(`${spec.group}:`);
    for (const argument of spec.arguments ?? []) command.addArgument(toArgument(argument));
    for (const option of spec.options ?? []) command.addOption(toOption(option));
    commands.set(spec.name, command);
  }
  program.hook("preSubcommand", (_program, command) => void (reached = command));
  try {
    program.parse(argv.length > 0 ? argv.map(shield) : ["--help"], { from: "user" });
    return invocation;
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode === 0) return undefined;
    const message = error.code === "commander.help" ? "name a command" : error.message.replace(/^error: /, "");
    const help = reached === program ? "cabecao --help" : `cabecao ${reached.name()} --help`;
    const sentence = message[0].toUpperCase() + message.slice(1).replace(/\n\((.*)\)$/, ". $1").replaceAll(SHIELD, "");
    throw new Problem("usage", sentence, `Run \`${help}\`.`);
  }
}
