// Our entry in a client's list of servers: reading its command line, and making one.
import type { HostFacts } from "../../base/host.ts";
import { isMapping, toList } from "../../base/json.ts";
import type { Table } from "./format.ts";
import type { ClientRule } from "./schema.ts";

/** Clients start servers without the user's variables, so these travel in the entry. */
const CARRIED_VARIABLES = { CABECAO_CONFIG_DIR: "configDir", CABECAO_CACHE_DIR: "cacheDir" } as const;

/** What an entry passes to `mcp`, unless the user has chosen another value. */
const USUAL_OPTIONS = { "--format": "lines", "--scope": "auto" };

export type EntryHost = Pick<HostFacts, "executable" | "env" | "configDir" | "cacheDir">;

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
export function extractBrain(words: string[]): { brain?: string; rest: string[] } {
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
  return isCabecao(commandLineOf(entry).program);
}

export function isCabecao(program: string[]): boolean {
  const last = program.at(-1) ?? "cabecao";
  return /(^|[\\/])cabecao[^\\/]*$/i.test(last) && program.length <= programWords(last).length;
}

/** The usual options that an entry lacks, as words. */
export function missingOptions(entry?: Table): string[] {
  const given = commandLineOf(entry).options.map((word) => word.split("=")[0]);
  return Object.entries(USUAL_OPTIONS).filter(([flag]) => !given.includes(flag)).flat();
}

/** The rule's `passes`, joined with what the entry has under the same keys. The user's values win. */
function passedVariables({ passes = {} }: ClientRule, entry: Table): Table {
  const fields: Table = {};
  for (const [key, ours] of Object.entries(passes)) {
    const theirs = entry[key];
    if (Array.isArray(ours)) fields[key] = [...new Set([...toList(theirs), ...ours])];
    else fields[key] = isMapping(theirs) ? { ...theirs, ...ours, ...theirs } : ours;
  }
  return fields;
}

/** Whether the entry holds anything that installing again would not bring back. */
export function hasUserAdditions(rule: ClientRule, entry: Table): boolean {
  const isOurs = (key: string): boolean => {
    if (rule.passes?.[key]) return JSON.stringify(rule.passes[key]) === JSON.stringify(entry[key]);
    return ["command", "args", ...Object.keys(rule.fields ?? {})].includes(key);
  };
  const options = commandLineOf(entry).options.join(" ");
  return !Object.keys(entry).every(isOurs) || !["", missingOptions().join(" ")].includes(options);
}

/** A whole new entry, or just the command for one that is there: the user's options, such as `--mode`, stay. */
export function entryFields(
  rule: ClientRule,
  host: EntryHost,
  brain: string | undefined,
  present?: Table,
): Table {
  const existing = commandLineOf(present);
  const served = brain ?? existing.brain;
  const brainFlag = served ? ["--brain", served] : [];
  const words = [...programWords(host.executable), "mcp", ...brainFlag, ...existing.options];
  words.push(...missingOptions(present));
  const command = rule.command === "list" ? { command: words } : { command: words[0], args: words.slice(1) };
  if (present) return { ...command, ...passedVariables(rule, present) };

  const entry: Table = { ...rule.fields, ...command };
  const variables = Object.entries(CARRIED_VARIABLES)
    .filter(([name]) => host.env[name])
    .map(([name, fact]) => [name, host[fact]]);
  if (variables.length > 0) entry[rule.environment ?? "env"] = Object.fromEntries(variables);
  return { ...entry, ...passedVariables(rule, entry) };
}
