title: Codex
programs: [codex]
signs: ["${CODEX_HOME:-~/.codex}"]
files: ["${CODEX_HOME:-~/.codex}/config.toml"]
format: toml
servers: mcp_servers
skills: ~/.agents/skills
passes: { env_vars: [SSH_AUTH_SOCK] }
hooks:
  name: codex
  file: "${CODEX_HOME:-~/.codex}/hooks.json"
  layout: groups
  handler: { type: command, command: "{{line}}", timeout: 3 }
  trust:
    advice: Start `codex`, and approve the hooks when it asks.
    approvals: [hooks, state]
  events:
    SessionStart: { moment: start }
    UserPromptSubmit: { moment: prompt }
    PostToolUse: { moment: tool, matcher: "Bash|apply_patch|mcp__cabecao__(remember|handoff_save)" }
    Stop: { moment: stop }
    SessionEnd: { moment: end }
  tools: { shell: [Bash], patch: [apply_patch] }
  context: { hookSpecificOutput: { hookEventName: "{{event}}", additionalContext: "{{text}}" } }
  reminder: { decision: block, reason: "{{text}}" }
  limit: 9000
examples:
  pass: ["# Mine\nmodel = 'small'\n\n[mcp_servers.other]\ncommand = 'other' # Keep\n"]
  fail: ["[mcp_servers\n"]
