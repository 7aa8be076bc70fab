summary: Reads the brain, and reaches the confirmed provider while one is on.
brain: required
read: [brain, cache, llm]
write: [state, llm]
net: [llm]
services: [llm]
