message: Which windows and files an editor had open
paths:
  - ".obsidian*/workspace"
  - ".obsidian*/workspace.json"
  - ".obsidian*/workspace-mobile.json"
  - ".obsidian*/cache"
  - ".idea/workspace.xml"
  - "*.sublime-workspace"
  - ".netrwhist"
  - "Session.vim"
examples:
  pass: [.obsidian/app.json, .obsidian/workspaces.json, workspace.json, .vscode/settings.json]
  fail: [.obsidian/workspace.json, notes/.obsidian-phone/workspace-mobile.json]
