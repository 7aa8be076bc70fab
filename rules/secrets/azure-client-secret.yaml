message: Microsoft Entra client secret
keywords: ["7q~", "8q~"]
pattern: '(?<![A-Za-z0-9])(?<secret>[\w~.]{3}[78]Q~[\w~.-]{31,34})'
min_entropy: 3
check: not_placeholder
examples:
  pass:
    - "{{repeat:x:3}}8Q~{{repeat:x:34}}"
  fail:
    - "{{random:3}}8Q~{{random:34}}"
