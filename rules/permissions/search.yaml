summary: Reads the brain, and keeps its index.
brain: required
read: [brain, cache]
write: [state]
