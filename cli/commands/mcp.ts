import { FORMATS, MODE_NAMES, type Project } from "../../core/change/caller.ts";
import { consolidationLimits } from "../../core/features/consolidate/limits.ts";
import { Brain } from "../../core/store/brain/brain.ts";
import { createServer } from "../../mcp/server.ts";
import { serveStdio } from "../../mcp/stdio.ts";
import type { Command } from "../command.ts";
import { scopeOrAuto } from "../../core/formats/notes/fields.ts";
import { Problem } from "../../core/base/problem.ts";
import type { WorkerHost } from "../door.ts";

function checkedScope(text: string | undefined): string | undefined {
  const parsed = scopeOrAuto.optional().safeParse(text);
  if (parsed.success) return parsed.data;
  throw new Problem("usage", `--scope ${parsed.error.issues[0].message}.`, "Run `cabecao mcp --scope auto`.");
}

function locateProject({ launcher, cwd }: WorkerHost, roots: string[]): Promise<Project | undefined> {
  // A desktop app starts its servers wherever it happens to be, so outside git the server's own folder means nothing.
  return roots.length > 0 ? launcher.project.find(roots, "any_folder") : launcher.project.find([cwd], "repository");
}

export default {
  name: "mcp",
  summary: "Serve the brain to an MCP client over stdio.",
  group: "Serve",
  profile: "mcp",
  options: [
    { name: "mode", value: "mode", choices: MODE_NAMES, description: "Hold this client to a tighter mode" },
    { name: "consolidation", value: "id", description: "Serve only this consolidation, and write only under it" },
    { name: "format", value: "format", choices: FORMATS, description: "The format of calls that name none" },
    { name: "scope", value: "scope", description: "The scope of memory calls that name none: auto or project:NAME" },
  ],
  examples: ["cabecao mcp --format lines --scope auto", "cabecao mcp --brain ~/notes --mode read-only"],
  async run(args, { brain: { root }, host, as }) {
    const brain = new Brain(root, host, { watch: true });
    const consolidation = args.text("consolidation");
    const jobLimits = consolidation === undefined ? undefined : consolidationLimits(brain, consolidation);
    const mode = args.choice("mode", MODE_NAMES);
    await serveStdio(createServer(brain, {
      client: as,
      ceilings: mode ? [mode] : [],
      jobLimits,
      defaultFormat: args.choice("format", FORMATS),
      defaultScope: checkedScope(args.text("scope")),
      locateProject: (roots) => locateProject(host, roots),
    }));
    // A write whose request was cancelled may still be running.
    await brain.settled();
    brain.close();
    return {};
  },
} satisfies Command;
