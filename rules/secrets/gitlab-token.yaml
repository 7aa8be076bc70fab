message: GitLab token
keywords: [glpat-, gldt-, glrt-, glptt-, glcbt-, glsoat-, gloas-, glft-, glagent-]
pattern: '(?<secret>gl(?:pat|dt|rt|ptt|cbt|soat|oas|ft|agent)-[\w-]{20,255}(?:\.[a-z0-9]{2}\.[a-z0-9]{9})?)'
min_entropy: 3
check: not_placeholder
examples:
  pass:
    - "glpat-{{repeat:x:20}}"
  fail:
    - "glpat-{{random:20}}"
    - "glrt-{{random:26}}"
