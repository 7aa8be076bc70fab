message: Google API key
keywords: [aiza]
pattern: '(?<secret>AIza[\w-]{35}(?![A-Za-z0-9]))'
min_entropy: 3.5
check: not_placeholder
examples:
  pass:
    - "AIza{{repeat:x:35}}"
  fail:
    - "AIza{{random:35}}"
