summary: Serves the brains that its file lists, on the listeners that it names.
brain: none
read: [served, cache]
write: [served]
run: [git]
net: [served]
services: [serve]
