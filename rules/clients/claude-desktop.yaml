title: Claude Desktop
signs: ["${APP_SETTINGS}/Claude"]
files: ["${APP_SETTINGS}/Claude/claude_desktop_config.json"]
servers: mcpServers
examples:
  pass: ["{\r\n  \"mcpServers\": {}\r\n}"]
  fail: ['{"mcpServers": []}']
