title: Antigravity
programs: [antigravity]
signs: ["~/.gemini/config", "~/.gemini/antigravity"]
files: ["~/.gemini/config/mcp_config.json"]
servers: mcpServers
skills: ~/.gemini/config/skills
examples:
  pass: [""]
  fail: ["{} {}"]
