title: Claude Desktop
signs: ["${APP_SETTINGS}/Claude"]
files: ["${APP_SETTINGS}/Claude/claude_desktop_config.json"]
windows_package: Claude
servers: mcpServers
examples:
  pass: ["{\r\n  \"mcpServers\": {}\r\n}"]
  fail: ['{"mcpServers": []}']
