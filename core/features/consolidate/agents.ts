// How each agent program is started for an unattended run, from its file in rules/agents/.
import { Problem } from "../../base/problem.ts";
import { embeddedRules } from "../../formats/rules/embedded.ts";
import type { AgentRule, RunnableAgent } from "./agent_schema.ts";

type Env = Record<string, string>;
export type Agent = RunnableAgent & { id: string };

/** An MCP server, as a client's configuration names it. */
export interface ServerEntry {
  command: string;
  args: string[];
  env: Env;
}

export interface Setting {
  /** The empty folder that the agent works in. */
  folder: string;
  /** Where it may keep files for the length of the run. */
  scratch: string;
  mcpConfig: string;
  server: ServerEntry;
  model?: string;
}

export const CERTIFICATE_VARIABLES = ["SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS"];
/** What any program needs in order to start and to reach its provider. Compared without case. */
const BASIC_VARIABLES = [
  ...["PATH", "HOME", "USER", "LOGNAME", "LANG", "LC_ALL", "TZ"],
  ...["HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY", ...CERTIFICATE_VARIABLES],
  ...["SYSTEMROOT", "COMSPEC", "PATHEXT", "USERPROFILE", "APPDATA", "LOCALAPPDATA"],
];
const PLACEHOLDER = /\{\{(\w+)\}\}/g;

function allAgents(): (AgentRule & { id: string })[] {
  return embeddedRules("agents").map(({ id, data }) => ({ ...data as AgentRule, id }));
}

export function runnableAgents(): Agent[] {
  return allAgents().filter((agent) => "program" in agent);
}

export function keysOf(agent: RunnableAgent, env: Env): string[] {
  return agent.keys.map((name) => env[name]).filter(Boolean);
}

/** Why the agent may not run in this environment, if so. */
export function refusalOf(agent: AgentRule, env: Env): Problem | undefined {
  if ("refused" in agent) return cannotRun(agent.name, agent.refused);
  if (!agent.needs_key || keysOf(agent, env).length > 0) return undefined;
  const message = `${agent.name} runs unattended only with an API key. ${agent.needs_key}`;
  return new Problem("invalid_config", message, `Set ${agent.keys.join(" or ")}.`);
}

function cannotRun(name: string, reason: string): Problem {
  const choices = runnableAgents().map(({ id }) => `--agent ${id}`).join(" or ");
  const next = `Use ${choices}, or give your client the "consolidate" prompt while you watch.`;
  return new Problem("invalid_argument", `${name} cannot consolidate unattended. ${reason}`, next);
}

export function requireAgent(name: string, env: Env): Agent {
  const wanted = name.trim().toLowerCase();
  const agent = allAgents().find((one) => one.id === wanted || ("program" in one && one.program === wanted));
  if (!agent) throw cannotRun(`"${name.slice(0, 40)}"`, "cabecao knows no way to take its other tools away.");
  const refusal = refusalOf(agent, env);
  if (refusal) throw refusal;
  return agent as Agent;
}

/** The caller's variables that reach the agent. */
export function passedVariables(agent: RunnableAgent, env: Env): Env {
  const allowed = [...BASIC_VARIABLES, ...agent.keys, ...agent.variables ?? []];
  return Object.fromEntries(Object.entries(env).filter(([name]) => allowed.includes(name.toUpperCase())));
}

export function invocationOf(agent: RunnableAgent, setting: Setting, env: Env): { args: string[]; env: Env } {
  const { folder, scratch, mcpConfig, server, model } = setting;
  // JSON's strings and lists are TOML's too.
  const pairs = Object.entries(server.env).map(([name, value]) => `${name}=${JSON.stringify(value)}`);
  const common = { folder, scratch, model, mcp_config: mcpConfig };
  const inArguments = {
    ...common,
    server_command: JSON.stringify(server.command),
    server_args: JSON.stringify(server.args),
    server_env: `{${pairs.join(",")}}`,
  };
  const filled = (texts: string[], values: Partial<Env>): string[] =>
    texts.some((text) => text.matchAll(PLACEHOLDER).some(([, name]) => values[name] === undefined))
      ? []
      : texts.map((text) => text.replace(PLACEHOLDER, (_, name) => values[name]!));
  // A key has a place in the environment alone: anyone on the machine can read arguments.
  const set = Object.entries(agent.set ?? {}).flatMap(([name, text]) =>
    filled([text], { ...common, key: keysOf(agent, env)[0] }).map((value) => [name, value])
  );
  return {
    args: agent.args.flatMap((group) => filled([group].flat(), inArguments)),
    env: { ...passedVariables(agent, env), TMPDIR: scratch, TEMP: scratch, ...Object.fromEntries(set) },
  };
}
