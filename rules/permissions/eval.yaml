summary: Reads the brain and one file of queries, and writes only the index.
brain: required
read: [brain, cache, "argument:file"]
write: [state]
