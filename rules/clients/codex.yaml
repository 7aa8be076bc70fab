title: Codex
programs: [codex]
signs: ["${CODEX_HOME:-~/.codex}"]
files: ["${CODEX_HOME:-~/.codex}/config.toml"]
format: toml
servers: mcp_servers
skills: ~/.agents/skills
examples:
  pass: ["# Mine\nmodel = 'small'\n\n[mcp_servers.other]\ncommand = 'other' # Keep\n"]
  fail: ["[mcp_servers\n"]
