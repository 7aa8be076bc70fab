summary: Reads the brain and one file of queries, and keeps the index. With --answers, it reaches the confirmed provider.
brain: required
read: [brain, cache, "argument:file", "llm:answers"]
write: [state, "llm:answers"]
net: ["llm:answers"]
services: [llm]
