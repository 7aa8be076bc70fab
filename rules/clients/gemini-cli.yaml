title: Gemini CLI
aliases: [gemini]
programs: [gemini]
signs: ["~/.gemini"]
files: ["~/.gemini/settings.json"]
servers: mcpServers
skills: ~/.agents/skills
examples:
  pass: ["{\n  \"ui\": { \"theme\": \"Default\" } // Mine\n}\n"]
  fail: ["theme: Default"]
