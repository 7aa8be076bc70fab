import { Problem } from "../../core/base/problem.ts";
import { type Client, installClients, knownClients, removeClients, snippetFor } from "../../core/setup/clients/mod.ts";
import type { Cli, Command, Outcome } from "../command.ts";
import { chosenClients, CLIENT_NAMES, exitCodeOf, renderChanges } from "../setup.ts";

function showEntries(chosen: Client[], brain: string | undefined, { host, style }: Cli): Outcome {
  const clients = chosen.map((client) => (
    { client: client.id, title: client.rule.title, path: client.file.path, config: snippetFor(host, client, brain) }
  ));
  // Alone, it can be redirected to a file.
  if (clients.length === 1) return { data: { clients }, text: clients[0].config };
  const blocks = clients.map(({ title, path, config }) => `${style.bold(`# ${title}: ${path}`)}\n${config}`);
  return { data: { clients }, text: blocks.join("\n") };
}

export default {
  name: "install-client",
  summary: "Register the brain with MCP clients, such as Claude Code, Codex and Cursor.",
  details: "Only cabecao's own entry is edited, and the file is first copied to a .bak.",
  group: "Set up",
  profile: "install-client",
  arguments: [CLIENT_NAMES],
  options: [
    { name: "all", description: "Every known client, found or not" },
    { name: "print", description: "Show the entry, and change nothing" },
    { name: "remove", description: "Take the entry out again" },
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
    if (args.flag("print")) return showEntries(chosen.length > 0 ? chosen : known, brain, cli);
    if (chosen.length === 0) {
      const names = known.map(({ id }) => id).join(", ");
      throw new Problem("not_found", "No MCP client was found on this machine.", `Name one of ${names}.`);
    }
    const removing = args.flag("remove");
    const clients = await (removing ? removeClients(chosen) : installClients(cli.host, chosen, { brain }));
    const lines = renderChanges(clients, cli);
    if (lines.length === 0) lines.push("There was no entry to remove.");
    if (clients.some(({ action }) => ["added", "updated", "removed"].includes(action))) {
      lines.push("Restart a client that is running.");
    }
    if (!removing) lines.unshift(brain ? `Brain: ${brain}` : "There is no brain to serve yet. Run `cabecao init`.");
    return { data: { clients }, text: lines.join("\n"), exitCode: exitCodeOf(clients) };
  },
} satisfies Command;
