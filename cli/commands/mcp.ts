import { MODE_NAMES } from "../../core/change/caller.ts";
import { consolidationLimits } from "../../core/features/consolidate/limits.ts";
import { Brain } from "../../core/store/brain/brain.ts";
import { createServer } from "../../mcp/server.ts";
import { serveStdio } from "../../mcp/stdio.ts";
import type { Command } from "../command.ts";

export default {
  name: "mcp",
  summary: "Serve the brain to an MCP client over stdio.",
  group: "Serve",
  profile: "mcp",
  options: [
    { name: "mode", value: "mode", choices: MODE_NAMES, description: "Hold this client to a tighter mode" },
    { name: "consolidation", value: "id", description: "Serve only this consolidation, and write only under it" },
  ],
  examples: ["cabecao mcp", "cabecao mcp --brain ~/notes --mode read-only"],
  async run(args, { brain: { root }, host, as }) {
    const brain = new Brain(root, host, { watch: true });
    const consolidation = args.text("consolidation");
    const jobLimits = consolidation === undefined ? undefined : consolidationLimits(brain, consolidation);
    const mode = args.choice("mode", MODE_NAMES);
    await serveStdio(createServer(brain, { client: as, ceilings: mode ? [mode] : [], jobLimits }));
    // A write whose request was cancelled may still be running.
    await brain.settled();
    brain.close();
    return {};
  },
} satisfies Command;
