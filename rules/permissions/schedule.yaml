summary: Adds or removes one job in the system's scheduler.
brain: required
read: [state, scheduler]
write: [state, scheduler]
run: [scheduler]
services: [scheduler]
