summary: Merges and commits. Git makes its own connections.
brain: required
read: [brain, cache]
write: [brain]
run: [git]
services: [detach_sync]
