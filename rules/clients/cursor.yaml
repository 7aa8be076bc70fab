title: Cursor
programs: [cursor, cursor-agent]
signs: ["~/.cursor"]
files: ["~/.cursor/mcp.json"]
servers: mcpServers
skills: ~/.agents/skills
hooks:
  name: cursor
  file: "~/.cursor/hooks.json"
  layout: list
  header: { version: 1 }
  handler: { command: "{{line}}", timeout: 5 }
  events:
    sessionStart: { moment: start }
    beforeSubmitPrompt: { moment: prompt, always: { continue: true } }
    postToolUse: { moment: tool }
    afterFileEdit: { moment: edited }
    preCompact: { moment: compact }
    stop: { moment: stop }
    sessionEnd: { moment: end }
  fields: { session: [conversation_id, session_id], folder: [workspace_roots, cwd], continued: [loop_count] }
  tools: { read: [Read], edit: [Write] }
  paths: [file_path, path]
  context: { additional_context: "{{text}}" }
  reminder: { followup_message: "{{text}}" }
  limit: 9500
examples:
  pass: ['{"mcpServers": {"other": {"command": "other"}}}']
  fail: ["[]"]
