summary: Makes, clones or adopts one folder.
brain: none
read: [new_brain, config]
write: [new_brain, config]
run: [git]
services: [init]
