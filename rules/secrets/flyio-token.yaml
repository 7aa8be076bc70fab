message: Fly.io token
keywords: [fo1_, fm2_]
pattern: '(?<![A-Za-z0-9])(?<secret>fo1_[\w-]{43}|fm2_[A-Za-z0-9+/]{100,2048})'
min_entropy: 3
check: not_placeholder
examples:
  pass:
    - "fo1_{{repeat:x:43}}"
  fail:
    - "fo1_{{random:43}}"
