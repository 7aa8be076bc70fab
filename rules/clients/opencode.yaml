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
hooks:
  name: opencode
  file: "${XDG_CONFIG_HOME:-~/.config}/opencode/plugins/cabecao.js"
  layout: plugin
  # These are the names that the plugin, core/setup/clients/opencode_plugin.js, sends.
  events:
    start: { moment: start }
    prompt: { moment: prompt }
    tool: { moment: tool }
    stop: { moment: stop }
    end: { moment: end }
  tools: { read: [read], edit: [write, edit], patch: [apply_patch, patch] }
  paths: [filePath]
  context: { text: "{{text}}" }
  reminder: { text: "{{text}}" }
  limit: 9500
examples:
  pass: ["{\n  /* Mine */\n  \"mcp\": {\n    \"other\": { \"type\": \"local\", \"command\": [\"other\"] },\n  },\n}\n"]
  fail: ['{"mcp": {"other": }}']
