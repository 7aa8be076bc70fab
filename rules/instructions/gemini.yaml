message: Read by Gemini CLI and Qwen Code
names: [GEMINI.md, QWEN.md]
examples:
  pass: [Gemini missions.md]
  fail: [Gemini.md]
