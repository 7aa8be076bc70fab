title: Cursor
programs: [cursor, cursor-agent]
signs: ["~/.cursor"]
files: ["~/.cursor/mcp.json"]
servers: mcpServers
skills: ~/.agents/skills
examples:
  pass: ['{"mcpServers": {"other": {"command": "other"}}}']
  fail: ["[]"]
