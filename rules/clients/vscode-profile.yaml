# For versions that do not read Copilot's file. One that reads both would list the server twice.
title: VS Code, default profile
only_by_name: true
files: ["${APP_SETTINGS}/Code/User/mcp.json"]
servers: servers
fields: { type: stdio }
examples:
  pass: ["{\n\t\"servers\": {},\n\t\"inputs\": [],\n}"]
  fail: ['{"servers": "none"}']
