message: New Relic key
keywords: [nrak-]
pattern: "(?<![A-Za-z0-9])(?<secret>NRAK-[A-Z0-9]{27})"
min_entropy: 3
check: not_placeholder
examples:
  pass:
    - "NRAK-{{repeat:x:27}}"
  fail:
    - "NRAK-{{random:27:upper}}"
