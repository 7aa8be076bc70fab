// What the commands that edit other programs' files share.
import { Problem } from "../core/base/problem.ts";
import { type Client, clientsNamed, type FileChange } from "../core/setup/clients/mod.ts";
import type { Args } from "./args.ts";
import type { ArgumentSpec, Cli } from "./command.ts";
import { EXIT } from "./output.ts";

export const CLIENT_NAMES: ArgumentSpec = {
  name: "names",
  variadic: true,
  description: "Which clients (default: those found on this machine). `cabecao rules list clients` names them",
};

/** The clients that were named, else all of them for --all and --remove, else those on this machine. */
export function chosenClients(clients: Client[], args: Args): Client[] {
  const clash = args.flag("all") && args.has("names")
    ? "names or --all"
    : args.flag("print") && args.flag("remove") && "--print or --remove";
  if (clash) throw new Problem("usage", `Give ${clash}, not both.`, "Leave one out.");
  if (args.has("names")) return clientsNamed(clients, args.list("names"));
  if (args.flag("remove")) return clients;
  return clients.filter(({ found, rule }) => args.flag("all") ? !rule.only_by_name : found);
}

export function shortPath(path: string, home: string): string {
  return path.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path;
}

/** A line for each file that there is something to say about. */
export function renderChanges(
  changes: (FileChange & { title: string })[],
  { host, style }: Cli,
  dryRun = false,
): string[] {
  const shown = changes.filter(({ action }) => action !== "absent");
  const width = Math.max(...shown.map(({ title }) => title.length));
  return shown.map(({ title, action, path, backup, error }) => {
    const done = dryRun ? "would go" : action;
    const verb = error ? style.red("left alone") : (action === "unchanged" ? style.dim : style.green)(done.padEnd(10));
    const copy = backup ? style.dim(` (backup: ${backup.split(/[\\/]/).at(-1)})`) : "";
    const why = error ? `\n    ${error.message} ${error.next_step}` : "";
    return `  ${title.padEnd(width)}  ${verb}  ${shortPath(path, host.home)}${copy}${why}`;
  });
}

export function exitCodeOf(changes: FileChange[]): number {
  return changes.some(({ error }) => error) ? EXIT.failed : EXIT.done;
}
