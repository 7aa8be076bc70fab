summary: Asks the user about a provider. The launcher keeps the answer and the keys.
brain: optional
read: [brain]
write: [state]
services: [llm, llm_setup, terminal]
