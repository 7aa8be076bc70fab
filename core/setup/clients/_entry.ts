import type { HostFacts } from "../../base/host.ts";
import type { Table } from "./format.ts";
import type { ClientRule } from "./schema.ts";

/** Clients start servers without the user's variables, so these travel in the entry. */
const CARRIED_VARIABLES = { CABECAO_CONFIG_DIR: "configDir", CABECAO_CACHE_DIR: "cacheDir" } as const;

/** The words that start this cabecao. Windows runs a batch file only through its shell. */
export function programWords(executable: string): string[] {
  return /\.cmd$/i.test(executable) ? ["cmd", "/d", "/c", executable] : [executable];
}

/** An entry's command line: what comes before `mcp`, the brain that it names, and the user's other options. */
export function commandLineOf(entry: Table = {}): { program: string[]; brain?: string; options: string[] } {
  const words = [entry.command, entry.args].flat().filter((word) => typeof word === "string");
  const flag = words.findIndex((word) => /^--brain(=|$)/.test(word));
  const brain = flag < 0 ? undefined : words.splice(flag, words[flag] === "--brain" ? 2 : 1).at(-1);
  const at = words.includes("mcp") ? words.indexOf("mcp") : words.length;
  return { program: words.slice(0, at), brain: brain?.replace(/^--brain=/, ""), options: words.slice(at + 1) };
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
  const { options, brain: named } = commandLineOf(present);
  const served = brain ?? named;
  const words = [...programWords(host.executable), "mcp", ...served ? ["--brain", served] : [], ...options];
  const command = rule.command === "list" ? { command: words } : { command: words[0], args: words.slice(1) };
  if (present) return command;
  const variables = Object.entries(CARRIED_VARIABLES).filter(([name]) => host.env[name])
    .map(([name, fact]) => [name, host[fact]]);
  return {
    ...rule.fields,
    ...command,
    ...variables.length > 0 && { [rule.environment ?? "env"]: Object.fromEntries(variables) },
  };
}
