// Everything about how one run's agent is started, worked out from the command line and not from what a worker says.
import { Problem } from "../../../core/base/problem.ts";
import {
  type Agent,
  invocationOf,
  requireAgent,
  runnableAgents,
  type ServerEntry,
} from "../../../core/features/consolidate/agents.ts";
import { readSettings } from "../../../core/formats/config/machine_settings.ts";
import { Args } from "../../args.ts";
import type { Launch } from "../launch.ts";
import { findProgram } from "../machine.ts";
import { containerArgs, findBubblewrap } from "./container.ts";
import { relaySocket } from "./relay.ts";

/** Every process of a run inherits it, so those that left their parent and their group can still be found. */
export const RUN_VARIABLE = "CABECAO_CONSOLIDATION";

export interface Job {
  agent: Agent;
  installed: boolean;
  /** The agent's program and arguments. */
  command: string[];
  env: Record<string, string>;
  folder: string;
  scratch: string;
  mcpConfig: { path: string; content: { mcpServers: { cabecao: ServerEntry } } };
  /** The command that goes before the agent's, and the server that stays outside; or why there is none. */
  container: { command: string[]; socket: string; server: ServerEntry } | { missing: string };
}

/** Asked once, so that the run has the container that the user was told of. */
let bubblewrap: ReturnType<typeof findBubblewrap> | undefined;

/** The one named, else the machine's setting, else the first that is installed. */
function chooseAgent(args: Args, { configDir, env }: Launch["host"]): Agent {
  const agents = runnableAgents();
  const usual = agents.find(({ program }) => findProgram(program, env)) ?? agents[0];
  return requireAgent(args.text("agent") ?? String(readSettings(configDir).agent || usual.id), env);
}

function modelIn(args: Args): string | undefined {
  const model = args.text("model");
  if (model === undefined || /^\w[\w.:/@[\]-]{0,199}$/.test(model)) return model;
  throw new Problem("usage", "--model is not a model's name.", "Give one such as haiku, or leave it out.");
}

export async function jobFor(launch: Launch, id: string, temporary: string): Promise<Job> {
  const { host } = launch;
  const [args, brain] = [new Args(launch.args), launch.brain!];
  const agent = chooseAgent(args, host);
  const found = findProgram(agent.program, host.env);
  const walls = await (bubblewrap ??= findBubblewrap(host));
  // A version manager's link tells by its name what to start. Only the container, which hides the link, needs its target.
  const program = found && "bwrap" in walls ? Deno.realPathSync(found) : found ?? agent.program;
  const [folder, scratch, path, socket] = ["work", "scratch", "mcp.json", "socket"].map((name) =>
    `${temporary}/${name}`
  );
  const tied: ServerEntry = {
    command: host.executable,
    args: ["mcp", "--consolidation", id, "--brain", brain, "--as", agent.id],
    env: { CABECAO_CONFIG_DIR: host.configDir, CABECAO_CACHE_DIR: host.cacheDir },
  };
  const server = "bwrap" in walls ? { ...tied, args: ["mcp-relay", "--consolidation", id], env: {} } : tied;
  const invocation = invocationOf(agent, { folder, scratch, mcpConfig: path, server, model: modelIn(args) }, host.env);
  const contents = { agent, program, brain, temporary, folder, socket: { outside: socket, inside: relaySocket(id) } };
  return {
    agent,
    installed: found !== undefined,
    command: [program, ...invocation.args],
    env: { ...invocation.env, AI_AGENT: agent.id, [RUN_VARIABLE]: id },
    folder,
    scratch,
    mcpConfig: { path, content: { mcpServers: { cabecao: server } } },
    container: "bwrap" in walls
      ? { command: [walls.bwrap, ...found ? containerArgs(contents, host) : []], socket, server: tied }
      : walls,
  };
}
