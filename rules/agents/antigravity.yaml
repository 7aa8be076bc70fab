name: Antigravity
refused: No way is known to hold one run to a single MCP server, and its terms may not allow use through another program.
examples:
  fail: [{ env: {} }]
