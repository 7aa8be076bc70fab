// How each real client is installed, pointed at the mock model, and made to read one file and write another.
import type { ToolCall } from "./mock_model.ts";

export interface RealClient {
  /** Pinned, so that a failure in CI comes from a change here. */
  package: string;
  /** The user's own settings, from before `cabecao init`. Paths start from the home folder. */
  files(url: string): Record<string, string>;
  env(url: string): Record<string, string>;
  command(prompt: string): string[];
  calls(read: string, written: string): ToolCall[];
}

const CONTENT = "A new file.";

export const REAL_CLIENTS: Record<string, RealClient> = {
  "claude-code": {
    package: "@anthropic-ai/claude-code@2.1.358",
    files: () => ({}),
    env: (url) => ({
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: "mock",
      DISABLE_AUTOUPDATER: "1",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    }),
    command: (prompt) => ["claude", "-p", prompt, "--permission-mode", "dontAsk", "--allowedTools", "Read,Write"],
    calls: (read, written) => [
      { name: "Read", input: { file_path: read } },
      { name: "Write", input: { file_path: written, content: CONTENT } },
    ],
  },
  "codex": {
    package: "@openai/codex@0.177.3",
    files: (url) => ({
      ".codex/config.toml": [
        'model_provider = "mock"',
        `model_providers.mock = { name = "mock", base_url = "${url}/v1", wire_api = "responses" }`,
        "check_for_update_on_startup = false",
        "analytics.enabled = false",
        "features.plugins = false",
        "",
      ].join("\n"),
    }),
    env: () => ({}),
    // The flag stands in for the user, who would approve the hooks at the first interactive start.
    command: (prompt) => ["codex", "exec", "--dangerously-bypass-hook-trust", "--sandbox", "workspace-write", prompt],
    calls(read, written): ToolCall[] {
      const patch = `*** Begin Patch\n*** Add File: ${written}\n+${CONTENT}\n*** End Patch`;
      return [
        { name: "exec", input: `text(await tools.exec_command(${JSON.stringify({ cmd: `cat '${read}'` })}))` },
        { name: "exec", input: `text(await tools.apply_patch(${JSON.stringify(patch)}))` },
      ];
    },
  },
  "gemini-cli": {
    package: "@google/gemini-cli@0.72.0",
    files: () => ({
      ".gemini/settings.json": JSON.stringify({
        security: { auth: { selectedType: "gemini-api-key" } },
        privacy: { usageStatisticsEnabled: false },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      }),
    }),
    env: (url) => ({ GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: "mock", GEMINI_CLI_TRUST_WORKSPACE: "true" }),
    command: (prompt) => ["gemini", "-m", "gemini-2.5-flash", "--approval-mode", "auto_edit", "-p", prompt],
    calls: (read, written) => [
      { name: "read_file", input: { file_path: read } },
      { name: "write_file", input: { file_path: written, content: CONTENT } },
    ],
  },
  "copilot": {
    package: "@github/copilot@1.0.102",
    files: () => ({}),
    env: (url) => ({
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      COPILOT_MODEL: "mock",
      COPILOT_OFFLINE: "true",
      COPILOT_AUTO_UPDATE: "false",
    }),
    command: (prompt) => ["copilot", "-p", prompt, "--allow-all-tools"],
    calls: (read, written) => [
      { name: "view", input: { path: read } },
      { name: "create", input: { path: written, file_text: CONTENT } },
    ],
  },
  "opencode": {
    package: "opencode-ai@1.19.5",
    files: (url) => ({
      ".config/opencode/opencode.json": JSON.stringify({
        model: "mock/m",
        provider: { mock: { npm: "@ai-sdk/openai-compatible", options: { baseURL: `${url}/v1` }, models: { m: {} } } },
      }),
    }),
    env: () => ({
      npm_config_offline: "true",
      OPENCODE_DISABLE_AUTOUPDATE: "1",
      OPENCODE_DISABLE_MODELS_FETCH: "1",
      OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
      OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
    }),
    command: (prompt) => ["opencode", "run", prompt],
    calls: (read, written) => [
      { name: "read", input: { filePath: read } },
      { name: "write", input: { filePath: written, content: CONTENT } },
    ],
  },
};
