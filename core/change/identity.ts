import { plainName } from "../formats/config/machine_settings.ts";
import { USER_CLIENTS } from "../store/history/trailers.ts";

export interface Identity {
  kind: "user" | "agent";
  /** The `Cabecao-Client` trailer: `cli` for the user, else the agent's name. */
  client: string;
}

/** Variables that agents set for the programs that they start, and whose they are. */
const AGENT_VARIABLES: Record<string, string | undefined> = {
  CLAUDECODE: "claude-code",
  CLAUDE_CODE_CHILD_SESSION: "claude-code",
  CODEX_THREAD_ID: "codex",
  CODEX_CI: "codex",
  CODEX_SANDBOX: "codex",
  CODEX_SANDBOX_NETWORK_DISABLED: "codex",
  GEMINI_CLI: "gemini-cli",
  COPILOT_AGENT: "copilot",
  OPENCODE: "opencode",
  CURSOR_AGENT: "cursor",
  ANTIGRAVITY_AGENT: "antigravity",
  AI_AGENT: undefined,
  AGENT: undefined,
};

export function agentNamed(name: string): Identity {
  const client = plainName(name).toLowerCase() || "unknown";
  return { kind: "agent", client: USER_CLIENTS.includes(client) ? `agent-${client}` : client };
}

/** The variable that makes this process an agent's, if any. */
export function agentVariable(env: Record<string, string>): string | undefined {
  const ci = /^(0|false|no|off|)$/i.test(env.CI ?? "") ? undefined : "CI";
  return Object.keys(AGENT_VARIABLES).find((name) => env[name]) ?? ci;
}

/** Every input can only turn the user into an agent, never the reverse. */
export function identify(env: Record<string, string>, hasTerminal: boolean, as?: string): Identity {
  if (as !== undefined) return agentNamed(as);
  const variable = agentVariable(env);
  if (variable === "CI") return agentNamed("ci");
  if (variable) return agentNamed(AGENT_VARIABLES[variable] ?? (/[a-z]/i.test(env[variable]) ? env[variable] : ""));
  return hasTerminal ? { kind: "user", client: "cli" } : agentNamed("shell");
}
