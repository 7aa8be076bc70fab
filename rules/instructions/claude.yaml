message: Read by Claude Code
names: [CLAUDE.md, CLAUDE.local.md]
examples:
  pass: [Claude Shannon.md]
  fail: [work/CLAUDE.local.md]
