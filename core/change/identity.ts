// Tells the user from an agent, by the terminal and the environment.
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

/** An agent never gets a name that the history would take for the user's. */
export function agentNamed(name: string): Identity {
  const client = plainName(name).toLowerCase() || "unknown";
  return { kind: "agent", client: USER_CLIENTS.includes(client) ? `agent-${client}` : client };
}

/** The variable that makes this process an agent's, if any. */
export function agentVariable(env: Record<string, string>): string | undefined {
  const variable = Object.keys(AGENT_VARIABLES).find((name) => env[name]);
  if (variable) return variable;
  const ciIsOff = /^(0|false|no|off|)$/i.test(env.CI ?? "");
  return ciIsOff ? undefined : "CI";
}

/** Every input can only turn the user into an agent, never the reverse. */
export function identify(env: Record<string, string>, hasTerminal: boolean, as?: string): Identity {
  if (as !== undefined) return agentNamed(as);
  const variable = agentVariable(env);
  if (variable === "CI") return agentNamed("ci");
  if (variable) {
    // A variable that belongs to no one agent may hold the agent's name, or only a 1.
    const nameInValue = /[a-z]/i.test(env[variable]) ? env[variable] : "";
    return agentNamed(AGENT_VARIABLES[variable] ?? nameInValue);
  }
  return hasTerminal ? { kind: "user", client: "cli" } : agentNamed("shell");
}
