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
import { type BubblewrapSearch, containerArgs, findBubblewrap } from "./container.ts";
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
let bubblewrapSearch: Promise<BubblewrapSearch> | undefined;

/** It never starts with a dash, so the agent cannot take it for a flag. */
const MODEL_NAME = /^\w[\w.:/@[\]-]{0,199}$/;

/** The one named, else the machine's setting, else the first that is installed. */
function chooseAgent(args: Args, { configDir, env }: Launch["host"]): Agent {
  const agents = runnableAgents();
  const usual = agents.find(({ program }) => findProgram(program, env)) ?? agents[0];
  return requireAgent(args.text("agent") ?? String(readSettings(configDir).agent || usual.id), env);
}

function modelIn(args: Args): string | undefined {
  const model = args.text("model");
  if (model === undefined || MODEL_NAME.test(model)) return model;
  throw new Problem("usage", "--model is not a model's name.", "Give one such as haiku, or leave it out.");
}

/** The MCP server that serves only this consolidation. */
function consolidationServer(id: string, agent: Agent, brain: string, host: Launch["host"]): ServerEntry {
  return {
    command: host.executable,
    args: ["mcp", "--consolidation", id, "--brain", brain, "--as", agent.id],
    env: { CABECAO_CONFIG_DIR: host.configDir, CABECAO_CACHE_DIR: host.cacheDir },
  };
}

export async function jobFor(launch: Launch, id: string, temporary: string): Promise<Job> {
  const { host } = launch;
  const brain = launch.brain!;
  const args = new Args(launch.args);
  const agent = chooseAgent(args, host);
  bubblewrapSearch ??= findBubblewrap(host);
  const bubblewrap = await bubblewrapSearch;
  const isContained = "bwrap" in bubblewrap;

  const found = findProgram(agent.program, host.env);
  // A version manager's link tells by its name what to start. Only the container, which hides the link, needs its target.
  const program = found && isContained ? Deno.realPathSync(found) : found ?? agent.program;

  const folder = `${temporary}/work`;
  const scratch = `${temporary}/scratch`;
  const mcpConfig = `${temporary}/mcp.json`;
  const realServer = consolidationServer(id, agent, brain, host);
  const relay: ServerEntry = { command: host.executable, args: ["mcp-relay", "--consolidation", id], env: {} };
  const server = isContained ? relay : realServer;
  const invocation = invocationOf(agent, { folder, scratch, mcpConfig, server, model: modelIn(args) }, host.env);

  function containerWith(bwrap: string): Job["container"] {
    const socket = { outside: `${temporary}/socket`, inside: relaySocket(id) };
    const bwrapArgs = found ? containerArgs({ agent, program, brain, temporary, folder, socket }, host) : [];
    return { command: [bwrap, ...bwrapArgs], socket: socket.outside, server: realServer };
  }

  return {
    agent,
    installed: found !== undefined,
    command: [program, ...invocation.args],
    env: { ...invocation.env, AI_AGENT: agent.id, [RUN_VARIABLE]: id },
    folder,
    scratch,
    mcpConfig: { path: mcpConfig, content: { mcpServers: { cabecao: server } } },
    container: isContained ? containerWith(bubblewrap.bwrap) : bubblewrap,
  };
}
