title: OpenCode
programs: [opencode]
signs: ["${XDG_CONFIG_HOME:-~/.config}/opencode"]
files:
  - "${XDG_CONFIG_HOME:-~/.config}/opencode/opencode.jsonc"
  - "${XDG_CONFIG_HOME:-~/.config}/opencode/opencode.json"
servers: mcp
fields: { type: local }
command: list
environment: environment
skills: ~/.agents/skills
examples:
  pass: ["{\n  /* Mine */\n  \"mcp\": {\n    \"other\": { \"type\": \"local\", \"command\": [\"other\"] },\n  },\n}\n"]
  fail: ['{"mcp": {"other": }}']
