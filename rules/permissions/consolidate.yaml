summary: Tags, joins and reverts commits. With --run, has the launcher start one of the known agents.
brain: required
read: [brain, cache]
write: [brain]
run: [git]
services: [agent]
