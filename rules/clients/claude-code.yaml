title: Claude Code
aliases: [claude]
programs: [claude]
signs: ["${CLAUDE_CONFIG_DIR:-~/.claude}", "~/.claude.json"]
files: ["${CLAUDE_CONFIG_DIR:-~}/.claude.json"]
servers: mcpServers
fields: { type: stdio }
skills: "${CLAUDE_CONFIG_DIR:-~/.claude}/skills"
examples:
  pass: ['{"numStartups": 3, "projects": {"/a": {"mcpServers": {}}}}']
  fail: ['{"numStartups": 3']
