message: Loaded as an agent skill
names: [SKILL.md]
examples:
  pass: [skills.md]
  fail: [tools/review/SKILL.md]
