message: Heroku API key
keywords: [hrku-]
pattern: '(?<![A-Za-z0-9])(?<secret>HRKU-[\w-]{36,80})'
min_entropy: 3
check: not_placeholder
examples:
  pass:
    - "HRKU-{{repeat:x:60}}"
  fail:
    - "HRKU-{{random:60}}"
