import { Problem } from "../../core/base/problem.ts";
import {
  type Client,
  hooksSnippetFor,
  installClients,
  knownClients,
  removeClients,
  snippetFor,
} from "../../core/setup/clients/mod.ts";
import type { Cli, Command, Outcome } from "../command.ts";
import { chosenClients, CLIENT_NAMES, exitCodeOf, hooksNotice, NO_HOOKS, renderChanges, withHooks } from "../setup.ts";

function showEntries(chosen: Client[], brain: string | undefined, noHooks: boolean, { host, style }: Cli): Outcome {
  const clients = chosen.map((client) => {
    const hooks = noHooks ? undefined : hooksSnippetFor(host, client, brain);
    return {
      client: client.id,
      title: client.rule.title,
      path: client.file.path,
      config: snippetFor(host, client, brain),
      hooks: hooks && { path: client.hooksFile?.path, config: hooks },
    };
  });
  // Alone, it can be redirected to a file.
  if (clients.length === 1) return { data: { clients }, text: clients[0].config };
  const blocks = clients.map(({ title, path, config }) => `${style.bold(`# ${title}: ${path}`)}\n${config}`);
  return { data: { clients }, text: blocks.join("\n") };
}

export default {
  name: "install-client",
  summary: "Register the brain with MCP clients, such as Claude Code, Codex and Cursor.",
  details: "Only cabecao's own entry and hooks are edited, and each file is first copied to a .bak.",
  group: "Set up",
  profile: "install-client",
  arguments: [CLIENT_NAMES],
  options: [
    { name: "all", description: "Every known client, found or not" },
    { name: "print", description: "Show the entry, and change nothing" },
    { name: "remove", description: "Take the entry and the hooks out again" },
    NO_HOOKS,
  ],
  examples: [
    "cabecao install-client",
    "cabecao install-client claude-code codex --brain ~/notes",
    "cabecao install-client cursor --print",
    "cabecao install-client --remove",
  ],
  async run(args, cli) {
    const known = await knownClients(cli.host);
    const chosen = chosenClients(known, args);
    const brain = cli.hasBrain ? cli.brain.root : undefined;
    const noHooks = args.flag("no-hooks");
    if (args.flag("print")) return showEntries(chosen.length > 0 ? chosen : known, brain, noHooks, cli);
    if (chosen.length === 0) {
      const names = known.map(({ id }) => id).join(", ");
      throw new Problem("not_found", "No MCP client was found on this machine.", `Name one of ${names}.`);
    }
    const removing = args.flag("remove");
    const clients = await (removing ? removeClients(chosen) : installClients(cli.host, chosen, { brain, noHooks }));
    const changes = withHooks(clients);
    const lines = [...renderChanges(changes, cli), ...hooksNotice(clients)];
    if (lines.length === 0) lines.push("There was no entry to remove.");
    if (changes.some(({ action }) => ["added", "updated", "removed"].includes(action))) {
      lines.push("Restart a client that is running.");
    }
    if (!removing) lines.unshift(brain ? `Brain: ${brain}` : "There is no brain to serve yet. Run `cabecao init`.");
    return { data: { clients }, text: lines.join("\n"), exitCode: exitCodeOf(changes) };
  },
} satisfies Command;
