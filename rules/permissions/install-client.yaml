summary: Edits the settings file of each MCP client, and nothing else in its folder.
brain: optional
read: [client_files]
write: [client_files]
services: [clients]
