message: Square token
keywords: [sq0]
pattern: '(?<![A-Za-z0-9])(?<secret>sq0(?:atp|csp)-[\w-]{22,43})'
min_entropy: 3
check: not_placeholder
examples:
  pass:
    - "sq0atp-{{repeat:x:22}}"
  fail:
    - "sq0atp-{{random:22}}"
