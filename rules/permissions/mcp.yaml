summary: Serves every tool to one client.
brain: required
read: [brain, cache]
write: [brain]
run: [git]
