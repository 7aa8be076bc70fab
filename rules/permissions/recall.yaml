summary: Reads the brain and keeps its index. The launcher names the project that the session is in.
brain: required
read: [brain, cache]
write: [state]
services: [project]
