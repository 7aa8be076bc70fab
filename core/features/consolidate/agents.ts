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

/** What one run fills the placeholders of an agent's file with. */
export interface AgentRunSetup {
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

/** The agent's credentials that are set in this environment. */
export function agentKeys(agent: RunnableAgent, env: Env): string[] {
  return agent.keys.map((name) => env[name]).filter(Boolean);
}

/** Why the agent may not run in this environment, if so. */
export function agentRefusal(agent: AgentRule, env: Env): Problem | undefined {
  if ("refused" in agent) return cannotRun(agent.name, agent.refused);
  if (!agent.needs_key || agentKeys(agent, env).length > 0) return undefined;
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
  const agent = allAgents().find((rule) => rule.id === wanted || ("program" in rule && rule.program === wanted));
  if (!agent) throw cannotRun(`"${name.slice(0, 40)}"`, "cabecao knows no way to take its other tools away.");
  if ("refused" in agent) throw cannotRun(agent.name, agent.refused);
  const refusal = agentRefusal(agent, env);
  if (refusal) throw refusal;
  return agent;
}

/** The caller's variables that reach the agent. */
export function passedVariables(agent: RunnableAgent, env: Env): Env {
  const allowed = [...BASIC_VARIABLES, ...agent.keys, ...agent.variables ?? []];
  return Object.fromEntries(Object.entries(env).filter(([name]) => allowed.includes(name.toUpperCase())));
}

/** Undefined when one of the template's placeholders has no value. */
function fillTemplate(template: string, values: Partial<Env>): string | undefined {
  const lacksValue = template.matchAll(PLACEHOLDER).some(([, name]) => values[name] === undefined);
  if (lacksValue) return undefined;
  return template.replace(PLACEHOLDER, (_, name: string) => values[name]!);
}

function commonPlaceholders({ folder, scratch, mcpConfig, model }: AgentRunSetup): Partial<Env> {
  return { folder, scratch, model, mcp_config: mcpConfig };
}

function argumentsOf(agent: RunnableAgent, setting: AgentRunSetup): string[] {
  const { server } = setting;
  // JSON's strings and lists are valid TOML too.
  const envPairs = Object.entries(server.env).map(([name, value]) => `${name}=${JSON.stringify(value)}`);
  const values = {
    ...commonPlaceholders(setting),
    server_command: JSON.stringify(server.command),
    server_args: JSON.stringify(server.args),
    server_env: `{${envPairs.join(",")}}`,
  };
  return agent.args.flatMap((group) => {
    // A flag and its value are left out together.
    const templates = typeof group === "string" ? [group] : group;
    const filled = templates.map((template) => fillTemplate(template, values));
    return filled.every((argument) => argument !== undefined) ? filled : [];
  });
}

function environmentOf(agent: RunnableAgent, setting: AgentRunSetup, env: Env): Env {
  // The key is a placeholder only here, because anyone on the machine can read a program's arguments.
  const values = { ...commonPlaceholders(setting), key: agentKeys(agent, env)[0] };
  const variables: Env = { ...passedVariables(agent, env), TMPDIR: setting.scratch, TEMP: setting.scratch };
  for (const [name, template] of Object.entries(agent.set ?? {})) {
    const value = fillTemplate(template, values);
    if (value !== undefined) variables[name] = value;
  }
  return variables;
}

export function invocationOf(agent: RunnableAgent, setting: AgentRunSetup, env: Env): { args: string[]; env: Env } {
  return { args: argumentsOf(agent, setting), env: environmentOf(agent, setting, env) };
}
