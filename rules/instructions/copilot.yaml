message: Read by GitHub Copilot
names: [copilot-instructions.md, "*.instructions.md", "*.prompt.md", "*.agent.md", "*.chatmode.md"]
examples:
  pass: [instructions.md]
  fail: [notes/style.instructions.md]
