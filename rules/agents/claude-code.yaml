name: Claude Code
program: claude
package: "@anthropic-ai/claude-code"
args:
  - -p
  - --restricted
  - [--tools, ""]
  - --strict-mcp-config
  - [--mcp-config, "{{mcp_config}}"]
  - [--allowedTools, "mcp__cabecao__*"]
  - [--permission-mode, dontAsk]
  - [--permission-prompts, none]
  - --disable-slash-commands
  - --no-session-persistence
  - [--model, "{{model}}"]
  - [--output-format, json]
keys: [ANTHROPIC_API_KEY, ANTHROPIC_AUTH_TOKEN, CLAUDE_CODE_OAUTH_TOKEN]
variables: [ANTHROPIC_BASE_URL, CLAUDE_CONFIG_DIR]
set:
  CLAUDE_CODE_DISABLE_CLAUDE_MDS: "1"
  DISABLE_AUTOUPDATER: "1"
login: { file: .credentials.json, folder: .claude, folder_variable: CLAUDE_CONFIG_DIR }
examples:
  pass:
    - { env: {}, passed: [] }
    - env: { ANTHROPIC_API_KEY: a, OPENAI_API_KEY: b, SSH_AUTH_SOCK: c, TZ: UTC }
      passed: [ANTHROPIC_API_KEY, TZ]
