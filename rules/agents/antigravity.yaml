name: Antigravity
refused: Its terms restrict use through other programs, and no way is known to hold one run to a single MCP server.
examples:
  fail: [{ env: {} }]
