// Reads the commands, with their arguments and flags, out of `--help`.
import { type Contract, type Contracts, equals, requires } from "./contract.ts";
import type { Machine } from "./machine.ts";

interface Entry {
  term: string;
  description: string;
}

const NOT_COMMANDS = ["Arguments:", "Options:", "Global Options:", "Examples:"];

/** The two-column rows under the headings that pass, with wrapped lines joined. */
function entriesOf(help: string, wanted: (heading: string) => boolean): Entry[] {
  return help.split("\n\n").flatMap((paragraph) => {
    const [heading, ...rows] = paragraph.replace(/\n {3,}/g, " ").trimEnd().split("\n");
    if (!/^[\w ]+:$/.test(heading) || !wanted(heading)) return [];
    return rows.map((row) => {
      const [term, description = ""] = row.trim().split(/ {2,}/);
      return { term, description };
    });
  });
}

/** Help gives choices as `(choices: "a", "b")`, or for a tool's argument as `(a, b; default: a)`. */
function valuesOf(name: string, description: string): Contract {
  const listed = description.match(/\(choices: ([^)]+)\)/) ?? description.match(/\((\w+(?:, \w+)+)[;)]/);
  if (!listed) return [`${name}: text`];
  return listed[1].split(", ").map((choice) => equals(name, choice.replaceAll('"', "")));
}

function flagsOf(help: string): Contract {
  return entriesOf(help, (heading) => heading === "Options:").flatMap(({ term, description }) => {
    const flags: string[] = term.match(/(?<=^| )--?[\w-]+/g) ?? [];
    return flags.flatMap((flag) => {
      if (term.endsWith(">")) return valuesOf(flag, description);
      if (term.endsWith("]")) return [`${flag}: switch`, ...valuesOf(flag, description)];
      return [`${flag}: switch`];
    });
  });
}

/** A caller knows an argument by its place, and not by its name. */
function argumentsOf(help: string, entries: Entry[]): Contract {
  const usage = help.split("\n")[0];
  return entries.flatMap(({ term, description }, at) => {
    const name = `argument ${at + 1}`;
    const contract = valuesOf(name, description);
    if (usage.includes(`${term}...`)) contract.push(`${name}: repeats`);
    if (usage.includes(`<${term}`)) contract.push(requires(name));
    return contract;
  });
}

/** A tool's command also takes each argument as a flag, which help leaves out. The parser's complaint gives it away. */
async function hiddenFlagsOf(machine: Machine, words: string[], entries: Entry[]): Promise<Contract> {
  const found: Contract = [];
  for (const { term, description } of entries) {
    const { stderr } = await machine.run([...words, `--${term}`]);
    if (stderr.includes("argument missing")) found.push(...valuesOf(`--${term}`, description));
  }
  return found;
}

/** The command that the words name, and all below it. */
export async function recordCommands(machine: Machine, words: string[] = []): Promise<Contracts> {
  const name = ["cabecao", ...words].join(" ");
  const { stdout: help } = await machine.run([...words, "--help"]);
  // For a command that does not exist, the help is its parent's.
  if (!help.startsWith(`Usage: ${name} `)) return {};

  const positional = entriesOf(help, (heading) => heading === "Arguments:");
  const contract = [...argumentsOf(help, positional), ...flagsOf(help)];
  if (help.includes("--json-input")) contract.push(...await hiddenFlagsOf(machine, words, positional));

  const contracts: Contracts = { [name]: contract };
  for (const { term } of entriesOf(help, (heading) => !NOT_COMMANDS.includes(heading))) {
    if (term === "help") continue;
    // `edit_section` has the hidden alias `edit-section`.
    for (const spelling of new Set([term, term.replaceAll("_", "-")])) {
      Object.assign(contracts, await recordCommands(machine, [...words, spelling]));
    }
  }
  return contracts;
}
