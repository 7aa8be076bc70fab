summary: Serves every tool to one client. It reaches the confirmed provider while one is on.
brain: required
read: [brain, cache, llm]
write: [brain, llm]
run: [git]
net: [llm]
services: [llm, project]
