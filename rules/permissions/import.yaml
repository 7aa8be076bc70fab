summary: Copies in other programs' memories. Only the user may name a path outside the brain.
brain: required
read: [brain, "user_file:paths"]
write: [brain]
run: [git]
services: [terminal]
