summary: Changes this machine's own settings for the brain.
brain: required
read: [brain]
write: [state]
services: [terminal]
