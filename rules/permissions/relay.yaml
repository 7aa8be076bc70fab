summary: Has the launcher connect a contained agent to its server outside.
brain: none
services: [relay]
