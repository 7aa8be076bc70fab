message: Read by most coding agents
names: [AGENTS.md, AGENTS.override.md, AGENTS.local.md, AGENT.md]
examples:
  pass: [travel-agents.md]
  fail: [AGENTS.md, wiki/agents.md]
