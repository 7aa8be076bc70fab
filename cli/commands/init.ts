import { initBrain } from "../../core/brain/init.ts";
import type { Command } from "../command.ts";
import type initService from "../launcher/services/init.ts";

const DONE = {
  created: "Made a new brain in",
  cloned: "Cloned the brain into",
  adopted: "Adopted the notes, all unchanged, in",
  existing: "There is a brain already in",
};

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
  ],
  examples: [
    "cabecao init",
    "cabecao init --dir ~/Obsidian/Notes",
    "cabecao init git@example.com:me/brain.git --machine laptop",
  ],
  async run(args, { host, style }) {
    const target = await host.service<typeof initService>("init").target();
    const result = await initBrain(host, target, { url: args.text("url"), machine: args.text("machine") });
    const where = result.default ? "" : ` --brain ${JSON.stringify(result.dir)}`;
    const text = [
      `${DONE[result.action]} ${style.bold(result.dir)}`,
      ...result.warnings.map((warning) => `${style.yellow("Note")}: ${warning}`),
      "",
      "Try:",
      `  cabecao remember "I prefer short answers" --type preference${where}`,
      `  cabecao recall${where}`,
    ].join("\n");
    return { data: result, text };
  },
} satisfies Command;
