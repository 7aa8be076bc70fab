// Turns the command line into a command and its arguments, with Commander.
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

/** Markdown often starts with a dash ("- [ ] milk"), and no flag holds a space. This prefix keeps such text a value. */
const ESCAPE = "\0";
const GLOBAL_FLAGS_WITH_VALUE = ["--brain", "--as"];

function escapeText(arg: string): string {
  return /^-[^=]*\s/.test(arg) ? ESCAPE + arg : arg;
}

function unescapeText(arg: string): string {
  return arg.startsWith(ESCAPE) ? arg.slice(ESCAPE.length) : arg;
}

function toArgument({ name, description, required, variadic, choices }: ArgumentSpec): Argument {
  const word = variadic ? `${name}...` : name;
  const argument = new Argument(required ? `<${word}>` : `[${word}]`, description);
  return choices ? argument.choices(choices) : argument;
}

function flagSyntax({ name, value, valueOptional }: OptionSpec): string {
  if (!value) return `--${name}`;
  return valueOptional ? `--${name} [${value}]` : `--${name} <${value}>`;
}

function toOption(spec: OptionSpec): Option {
  const { description, repeatable, hidden = false, choices } = spec;
  const option = new Option(flagSyntax(spec), description).hideHelp(hidden);
  if (choices) option.choices(choices);
  return repeatable ? option.argParser((next: string, earlier: string[] = []) => [...earlier, next]) : option;
}

function valuesOf(command: Command, spec: RoutedSpec): ArgValues {
  const values: ArgValues = {};
  const keep = (name: string, value: ArgValues[string]): void => {
    if (typeof value === "string") values[name] = unescapeText(value);
    else if (Array.isArray(value)) values[name] = value.length > 0 ? value.map(unescapeText) : values[name];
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

/** The first word that is neither a global flag nor the value of one. */
function firstWord(argv: string[]): string | undefined {
  return argv.find((word, at) => {
    const isGlobalFlag = word === "--json" || GLOBAL_FLAGS_WITH_VALUE.includes(word);
    return !isGlobalFlag && !GLOBAL_FLAGS_WITH_VALUE.includes(argv[at - 1]);
  });
}

/** True even when a flag before the command's name is wrong. */
export function namesCommand(argv: string[], name: string): boolean {
  const first = firstWord(argv);
  return first?.startsWith("-") ? commandNamed(argv) === name : first === name;
}

/** Commands go in the order of their groups in the help. Subcommands go last, after their parents. */
function setUpOrder({ name, group }: RoutedSpec): number {
  return name.includes(" ") ? GROUPS.length : GROUPS.indexOf(group);
}

/** Setting up every command takes a tenth of a quick one's time, so only the one that is plainly named is. */
function specsFor(argv: string[]): RoutedSpec[] {
  const first = firstWord(argv);
  const named = commandSpecs.filter(({ name }) => name.split(" ")[0] === first);
  const specs = named.length > 0 ? named : commandSpecs;
  return specs.toSorted((a, b) => setUpOrder(a) - setUpOrder(b));
}

function newProgram(): Command {
  return new Command("cabecao")
    .description("A second brain in Markdown and git, shared by you and your AI agents.")
    .version(VERSION)
    .option("--brain <folder>", "The brain to use")
    .option("--json", "Print the result as JSON")
    .option("--as <name>", "Act as the agent of this name; grants nothing")
    .addHelpText("after", "\nStart with `cabecao init`. Each command's --help has examples.")
    .configureHelp({ showGlobalOptions: true, subcommandTerm: (command) => command.name() })
    // Commander's errors are thrown, and reported as every other problem is.
    .configureOutput({ writeOut: (text) => write(Deno.stdout, text), writeErr: () => {} })
    .exitOverride();
}

function addCommand(program: Command, spec: RoutedSpec): Command {
  const [first, second] = spec.name.split(" ");
  const parent = second ? program.commands.find((command) => command.name() === first)! : program;
  const description = [spec.summary, spec.details, spec.userOnly && "Only for the user, at a terminal."];
  const examples = spec.examples.map((line) => `  ${line}`);
  const command = parent.command(second ?? first, { hidden: spec.hidden })
    .summary(spec.summary)
    .description(description.filter(Boolean).join(" "))
    .addHelpText("after", `\nExamples:\n${examples.join("\n")}`);
  if (parent === program) command.helpGroup(`${spec.group}:`);
  for (const argument of spec.arguments ?? []) command.addArgument(toArgument(argument));
  for (const option of spec.options ?? []) command.addOption(toOption(option));
  return command;
}

function usageProblem(error: CommanderError, helpCommand: string): Problem {
  const message = error.code === "commander.help" ? "name a command" : error.message.replace(/^error: /, "");
  // Commander puts its suggestion in brackets on a second line.
  const line = message.replace(/\n\((.*)\)$/, ". $1").replaceAll(ESCAPE, "");
  // Our flags have two dashes, so `-soup` was likely meant as text.
  const mayBeText = error.code === "commander.unknownOption" && /'-[^-]{2}/.test(message);
  const nextStep = `${mayBeText ? "If it is text, put `--` before it. " : ""}Run \`${helpCommand}\`.`;
  return new Problem("usage", line[0].toUpperCase() + line.slice(1), nextStep);
}

/** Undefined when help or the version was printed instead. */
export function parse(argv: string[]): Invocation | undefined {
  const program = newProgram();
  let invocation: Invocation | undefined;
  for (const spec of specsFor(argv)) {
    const command = addCommand(program, spec);
    command.action(() => {
      const globalOptions = program.opts<Pick<Invocation, "brain" | "as">>();
      invocation = { spec, args: valuesOf(command, spec), ...globalOptions };
    });
  }
  let helpCommand = "cabecao --help";
  program.hook("preSubcommand", (_program, command) => {
    helpCommand = `cabecao ${command.name()} --help`;
  });
  try {
    program.parse(argv.length > 0 ? argv.map(escapeText) : ["--help"], { from: "user" });
    return invocation;
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode === 0) return undefined;
    throw usageProblem(error, helpCommand);
  }
}
