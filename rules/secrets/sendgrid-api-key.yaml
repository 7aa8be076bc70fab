message: SendGrid API key
keywords: [sg.]
pattern: '(?<![A-Za-z0-9])(?<secret>SG\.[\w-]{20,24}\.[\w-]{39,50})'
min_entropy: 3
check: not_placeholder
examples:
  pass:
    - "SG.{{repeat:x:22}}.{{repeat:x:43}}"
  fail:
    - "SG.{{random:22}}.{{random:43}}"
