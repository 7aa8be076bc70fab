import type { ClientChange } from "../../core/setup/clients/mod.ts";
import { initBrain, type InitResult } from "../../core/setup/init/mod.ts";
import type { Command } from "../command.ts";
import { renderFirstSync } from "../render_init.ts";
import { hooksNotice, NO_HOOKS, renderChanges, withHooks } from "../setup.ts";

const HEADINGS = {
  created: "Made a new brain in",
  cloned: "Cloned the brain into",
  adopted: "Adopted the notes, all unchanged, in",
  existing: "There is a brain already in",
};

function firstSteps({ dir, default: isDefault }: InitResult, clients: ClientChange[]): string[] {
  const where = isDefault ? "" : ` --brain ${JSON.stringify(dir)}`;
  const serving = clients.find(({ action, error }) => isDefault ? !error : action === "added");
  return [
    "Try:",
    `  cabecao remember "I prefer short answers" --type preference${where}`,
    `  cabecao recall${where}`,
    serving
      ? `Then restart ${serving.title}, and ask it: "What does cabecao remember about me?"`
      : `To let an agent use it: cabecao install-client NAME${where}`,
  ];
}

export default {
  name: "init",
  summary: "Make a brain, clone one, or adopt a folder of notes where it lies.",
  group: "Set up",
  profile: "init",
  arguments: [{ name: "url", description: "A git remote: empty, a brain, or a repository of notes" }],
  options: [
    { name: "dir", value: "folder", description: "Where the brain lives (default: ~/cabecao)" },
    { name: "machine", value: "name", description: "What commits call this machine (default: its host name)" },
    { name: "no-clients", description: "Do not register it with the MCP clients on this machine" },
    NO_HOOKS,
    { name: "dry-run", description: "Say what it would add and what the first sync would meet, and change nothing" },
  ],
  examples: [
    "cabecao init",
    "cabecao init --dir ~/Obsidian/Notes --dry-run",
    "cabecao init --dir ~/Obsidian/Notes",
    "cabecao init git@example.com:me/brain.git --machine laptop",
  ],
  async run(args, cli) {
    const { host, style } = cli;
    const launcher = host.launcher.init;
    const result = await initBrain(host, await launcher.target(), {
      url: args.text("url"),
      machine: args.text("machine"),
      dryRun: args.flag("dry-run"),
      reader: cli.caller.kind,
    });
    if (result.dry_run) {
      const lines = [
        `A dry run, which changed nothing in ${style.bold(result.dir)}`,
        ...renderFirstSync(result, style),
      ];
      return { data: { ...result, clients: [] }, text: lines.join("\n") };
    }
    // A second brain does not take the clients away from the first.
    const clients = args.flag("no-clients") ? [] : await launcher.registerClients(!result.default);
    const lines = [`${HEADINGS[result.action]} ${style.bold(result.dir)}`, ...renderFirstSync(result, style)];
    for (const warning of result.warnings) lines.push(`${style.yellow("Note")}: ${warning}`);
    if (clients.length > 0) lines.push("", "MCP clients:", ...renderChanges(withHooks(clients), cli));
    lines.push(...hooksNotice(clients));
    lines.push("", ...firstSteps(result, clients));
    return { data: { ...result, clients }, text: lines.join("\n") };
  },
} satisfies Command;
