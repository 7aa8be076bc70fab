summary: Changes notes and commits them. The launcher lends it the screen, and starts the user's editor.
brain: required
read: [brain, cache]
write: [brain]
run: [git]
services: [screen, project]
