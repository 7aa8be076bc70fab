name: Gemini CLI
refused: No way has been confirmed to take its own shell, file and web tools away for one run.
examples:
  fail: [{ env: { GEMINI_API_KEY: a } }]
