title: Gemini CLI
aliases: [gemini]
programs: [gemini]
signs: ["~/.gemini"]
files: ["~/.gemini/settings.json"]
servers: mcpServers
skills: ~/.agents/skills
passes: { env: { SSH_AUTH_SOCK: $SSH_AUTH_SOCK } }
hooks:
  name: gemini-cli
  file: "~/.gemini/settings.json"
  layout: groups
  handler: { type: command, command: "{{line}}", timeout: 5000 }
  trust:
    advice: Start `gemini` in your project, and trust the folder when it asks.
  events:
    SessionStart: { moment: start }
    BeforeAgent: { moment: prompt }
    AfterTool: { moment: tool, matcher: "read_file|write_file|replace|mcp_cabecao_(remember|handoff_save)" }
    # With the trigger `auto` it fires before every call to the model, whether or not anything is dropped.
    PreCompress: { moment: compact, matcher: manual, only: { trigger: manual } }
    AfterAgent: { moment: stop }
    SessionEnd: { moment: end }
  tools: { read: [read_file], edit: [write_file, replace] }
  paths: [file_path, absolute_path]
  context: { hookSpecificOutput: { hookEventName: "{{event}}", additionalContext: "{{text}}" } }
  reminder: { decision: block, reason: "{{text}}" }
  limit: 9500
examples:
  pass: ["{\n  \"ui\": { \"theme\": \"Default\" } // Mine\n}\n"]
  fail: ["theme: Default"]
