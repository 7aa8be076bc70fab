name: Codex
program: codex
package: "@openai/codex"
args:
  - exec
  - --ignore-user-config
  - --ignore-rules
  - --ephemeral
  - --skip-git-repo-check
  - [--sandbox, read-only]
  - [--cd, "{{folder}}"]
  - --json
  - [--model, "{{model}}"]
  - [-c, 'approval_policy="never"']
  - [-c, 'web_search="disabled"']
  - [-c, agents.enabled=false]
  - [-c, "mcp_servers.cabecao.command={{server_command}}"]
  - [-c, "mcp_servers.cabecao.args={{server_args}}"]
  - [-c, "mcp_servers.cabecao.env={{server_env}}"]
  - [-c, 'mcp_servers.cabecao.default_tools_approval_mode="approve"']
  - [--disable, shell_tool]
  - [--disable, unified_exec]
  - [--disable, view_image]
  - [--disable, browser_use]
  - [--disable, browser_use_external]
  - [--disable, in_app_browser]
  - [--disable, computer_use]
  - [--disable, image_generation]
  - [--disable, multi_agent_v2]
  - [--disable, apps]
  - [--disable, plugins]
  - [--disable, hooks]
  - [--disable, memories]
  - "-"
keys: [CODEX_API_KEY, OPENAI_API_KEY]
needs_key: A ChatGPT sign-in is for a person at work, and is never used for an unattended run.
set:
  # With a home of its own it cannot fall back on the user's sign-in.
  CODEX_HOME: "{{scratch}}"
  CODEX_API_KEY: "{{key}}"
examples:
  pass:
    - env: { OPENAI_API_KEY: a, ANTHROPIC_API_KEY: b, CODEX_HOME: /home/me/.codex }
      passed: [OPENAI_API_KEY]
  fail:
    - env: { CODEX_HOME: /home/me/.codex }
    - env: { OPENAI_API_KEY: "" }
