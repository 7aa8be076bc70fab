summary: Hashes a password, or has the launcher check the file for `serve`.
brain: none
services: [serve, terminal]
