summary: Reads the brain and its commits.
brain: required
read: [brain, cache]
write: [state]
run: [git]
