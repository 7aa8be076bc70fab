summary: Copies in one file. Only the user may name a file outside the brain.
brain: required
read: [brain, cache, "user_file:path", "user_file:file", enclosing_brains]
write: [brain]
run: [git]
services: [terminal]
