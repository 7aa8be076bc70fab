title: VS Code
aliases: [vs-code, code, copilot]
programs: [code, copilot]
signs: ["${COPILOT_HOME:-~/.copilot}", "${APP_SETTINGS}/Code/User"]
files: ["${COPILOT_HOME:-~/.copilot}/mcp-config.json"]
servers: mcpServers
fields: { type: stdio, tools: ["*"] }
skills: ~/.agents/skills
examples:
  pass: ["{\n\t// None yet\n}\n"]
  fail: ["{,}"]
