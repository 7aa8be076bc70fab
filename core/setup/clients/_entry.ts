// Our entry in a client's list of servers: reading its command line, and making one.
import type { HostFacts } from "../../base/host.ts";
import type { Table } from "./format.ts";
import type { ClientRule } from "./schema.ts";

/** Clients start servers without the user's variables, so these travel in the entry. */
const CARRIED_VARIABLES = { CABECAO_CONFIG_DIR: "configDir", CABECAO_CACHE_DIR: "cacheDir" } as const;

/** The words that start this cabecao. Windows runs a batch file only through its shell. */
export function programWords(executable: string): string[] {
  return /\.cmd$/i.test(executable) ? ["cmd", "/d", "/c", executable] : [executable];
}

interface CommandLine {
  /** What comes before `mcp`. */
  program: string[];
  brain?: string;
  /** The user's other options. */
  options: string[];
}

/** Takes `--brain FOLDER` or `--brain=FOLDER` out of a command line. */
function extractBrain(words: string[]): { brain?: string; rest: string[] } {
  const at = words.findIndex((word) => /^--brain(=|$)/.test(word));
  if (at < 0) return { rest: words };
  const length = words[at] === "--brain" ? 2 : 1;
  const value = words.slice(at, at + length).at(-1);
  return { brain: value?.replace(/^--brain=/, ""), rest: words.toSpliced(at, length) };
}

export function commandLineOf(entry: Table = {}): CommandLine {
  // Some clients keep the whole command line as a list in `command`.
  const words = [entry.command, entry.args].flat().filter((word) => typeof word === "string");
  const { brain, rest } = extractBrain(words);
  const at = rest.includes("mcp") ? rest.indexOf("mcp") : rest.length;
  return { program: rest.slice(0, at), brain, options: rest.slice(at + 1) };
}

export function isRemote(entry: Table): boolean {
  return commandLineOf(entry).program.length === 0 && Object.keys(entry).some((key) => /url$/i.test(key));
}

/** Whether it starts some copy of cabecao itself, and not through a program such as ssh. */
export function startsCabecao(entry: Table): boolean {
  const { program } = commandLineOf(entry);
  const last = program.at(-1) ?? "cabecao";
  return /(^|[\\/])cabecao[^\\/]*$/i.test(last) && program.length <= programWords(last).length;
}

/** A whole new entry, or just the command for one that is there: the user's options, such as `--mode`, stay. */
export function entryFields(
  rule: ClientRule,
  host: Pick<HostFacts, "executable" | "env" | "configDir" | "cacheDir">,
  brain: string | undefined,
  present?: Table,
): Table {
  const existing = commandLineOf(present);
  const served = brain ?? existing.brain;
  const brainFlag = served ? ["--brain", served] : [];
  const words = [...programWords(host.executable), "mcp", ...brainFlag, ...existing.options];
  const command = rule.command === "list" ? { command: words } : { command: words[0], args: words.slice(1) };
  if (present) return command;

  const entry: Table = { ...rule.fields, ...command };
  const variables = Object.entries(CARRIED_VARIABLES)
    .filter(([name]) => host.env[name])
    .map(([name, fact]) => [name, host[fact]]);
  if (variables.length > 0) entry[rule.environment ?? "env"] = Object.fromEntries(variables);
  return entry;
}
