message: Figma token
keywords: [figd_]
pattern: '(?<![A-Za-z0-9])(?<secret>figd_[\w-]{38,64})'
min_entropy: 3
check: not_placeholder
examples:
  pass:
    - "figd_{{repeat:x:40}}"
  fail:
    - "figd_{{random:40}}"
