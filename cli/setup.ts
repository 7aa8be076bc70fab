// What the commands that edit other programs' files share.
import { Problem } from "../core/base/problem.ts";
import type { Style } from "../core/base/style.ts";
import { type Client, type ClientChange, clientsNamed, type FileChange } from "../core/setup/clients/mod.ts";
import type { Args } from "./args.ts";
import type { ArgumentSpec, Cli, OptionSpec } from "./command.ts";
import { EXIT } from "./output.ts";

export const CLIENT_NAMES: ArgumentSpec = {
  name: "names",
  variadic: true,
  description: "Which clients (default: those found on this machine). `cabecao rules list clients` names them",
};

export const NO_HOOKS: OptionSpec = {
  name: "no-hooks",
  description: "Add only the server, and not the hooks that bring memories into a session",
};

function eitherOrProblem(choices: string): Problem {
  return new Problem("usage", `Give ${choices}, not both.`, "Leave one out.");
}

/** The clients that were named, else all of them for --all and --remove, else those on this machine. */
export function chosenClients(clients: Client[], args: Args): Client[] {
  if (args.flag("all") && args.has("names")) throw eitherOrProblem("names or --all");
  if (args.flag("print") && args.flag("remove")) throw eitherOrProblem("--print or --remove");
  if (args.has("names")) return clientsNamed(clients, args.list("names"));
  if (args.flag("remove")) return clients;
  if (args.flag("all")) return clients.filter(({ rule }) => !rule.only_by_name);
  return clients.filter(({ found }) => found);
}

export function shortPath(path: string, home: string): string {
  return path.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path;
}

function renderAction({ action, error }: FileChange, dryRun: boolean, style: Style): string {
  const failed = "left alone";
  if (error) return style.red(failed);
  const word = dryRun ? "would go" : action;
  const paint = action === "unchanged" ? style.dim : style.green;
  return paint(word.padEnd(failed.length));
}

type ShownChange = FileChange & { title: string; note?: string };

/** Each client's entry, and after it the client's hooks. */
export function withHooks(clients: ClientChange[]): ShownChange[] {
  return clients.flatMap((client) => client.hooks ? [client, client.hooks] : [client]);
}

/** What the hooks do, for whoever has just been given some. */
export function hooksNotice(clients: ClientChange[]): string[] {
  if (!clients.some(({ hooks }) => hooks?.action === "added")) return [];
  return [
    "The hooks add memories to a session as it goes, and sync at its start and end. They keep",
    "its last request on this machine for 7 days, as a handoff. --no-hooks leaves them out.",
  ];
}

/** A line for each file that there is something to say about. */
export function renderChanges(
  changes: ShownChange[],
  { host, style }: Cli,
  dryRun = false,
): string[] {
  const shown = changes.filter(({ action }) => action !== "absent");
  const width = Math.max(...shown.map(({ title }) => title.length));
  return shown.map((change) => {
    const { title, path, backup, error, note } = change;
    const verb = renderAction(change, dryRun, style);
    const copy = backup ? style.dim(` (backup: ${backup.split(/[\\/]/).at(-1)})`) : "";
    const remark = error ? `${error.message} ${error.next_step}` : note;
    const why = remark ? `\n    ${remark}` : "";
    return `  ${title.padEnd(width)}  ${verb}  ${shortPath(path, host.home)}${copy}${why}`;
  });
}

export function exitCodeOf(changes: FileChange[]): number {
  return changes.some(({ error }) => error) ? EXIT.failed : EXIT.done;
}
