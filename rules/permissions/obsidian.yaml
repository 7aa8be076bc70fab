summary: Changes Obsidian's settings in the brain, and adds dashboards and a template.
brain: required
read: [brain]
write: [state, obsidian_folders]
