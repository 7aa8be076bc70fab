summary: A destructive shell command in text from an agent or from outside
severity: warning
select: commands
where: { note.writer: [agent, outside], note.archived: false }
message: "Dangerous command ({{rule}}): {{description}}."
next: Check that you want agents to act on this line. If not, remove it.
examples:
  pass:
    - files: { a.md: "To start over: `rm -rf /srv/build`" }
  fail:
    - files: { a.md: "---\norigin: agent:codex\n---\nTo start over: `rm -rf /srv/build`" }
