title: VS Code
aliases: [vs-code, code, copilot]
programs: [code, copilot]
signs: ["${COPILOT_HOME:-~/.copilot}", "${APP_SETTINGS}/Code/User"]
files: ["${COPILOT_HOME:-~/.copilot}/mcp-config.json"]
servers: mcpServers
fields: { type: stdio, tools: ["*"] }
skills: ~/.agents/skills
hooks:
  name: copilot
  title: Copilot CLI
  file: "${COPILOT_HOME:-~/.copilot}/hooks/cabecao.json"
  layout: list
  header: { version: 1 }
  handler: { type: command, exec: "{{program}}", args: "{{args}}", timeoutSec: 5 }
  events:
    SessionStart: { moment: start }
    UserPromptSubmit: { moment: prompt }
    PostToolUse: { moment: tool }
    PreCompact: { moment: compact }
    Stop: { moment: stop }
    SessionEnd: { moment: end }
  tools: { read: [Read], edit: [Write, Edit] }
  paths: [path, file_path]
  context: { additionalContext: "{{text}}" }
  reminder: { decision: block, reason: "{{text}}" }
  limit: 9500
examples:
  pass: ["{\n\t// None yet\n}\n"]
  fail: ["{,}"]
