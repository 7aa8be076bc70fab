summary: Reads the brain and keeps its index. The launcher names the project, looks for its files and starts a sync.
brain: required
read: [brain]
write: [state]
services: [project, hook, detach_sync]
