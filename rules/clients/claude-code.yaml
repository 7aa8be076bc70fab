title: Claude Code
aliases: [claude]
programs: [claude]
signs: ["${CLAUDE_CONFIG_DIR:-~/.claude}", "~/.claude.json"]
files: ["${CLAUDE_CONFIG_DIR:-~}/.claude.json"]
servers: mcpServers
fields: { type: stdio }
skills: "${CLAUDE_CONFIG_DIR:-~/.claude}/skills"
hooks:
  name: claude-code
  file: "${CLAUDE_CONFIG_DIR:-~/.claude}/settings.json"
  layout: groups
  handler: { type: command, command: "{{line}}", timeout: 5 }
  windows_handler: { type: command, command: "{{program}}", args: "{{args}}", timeout: 5 }
  plugins: enabledPlugins
  run_by_another: CURSOR_VERSION
  events:
    SessionStart: { moment: start }
    UserPromptSubmit: { moment: prompt }
    PostToolUse:
      moment: tool
      matcher: Read|Write|Edit|MultiEdit|NotebookEdit|mcp__.*cabecao__(remember|handoff_save)
    Stop: { moment: stop }
    SessionEnd: { moment: end }
  tools: { read: [Read], edit: [Write, Edit, MultiEdit, NotebookEdit] }
  paths: [file_path, notebook_path]
  context: { hookSpecificOutput: { hookEventName: "{{event}}", additionalContext: "{{text}}" } }
  reminder: { decision: block, reason: "{{text}}" }
  limit: 9500
examples:
  pass: ['{"numStartups": 3, "projects": {"/a": {"mcpServers": {}}}}']
  fail: ['{"numStartups": 3']
