message: Replicate token
keywords: [r8_]
pattern: "(?<![A-Za-z0-9])(?<secret>r8_[A-Za-z0-9]{37,40}(?![A-Za-z0-9]))"
min_entropy: 3
check: not_placeholder
examples:
  pass:
    - "r8_{{repeat:x:37}}"
  fail:
    - "r8_{{random:37}}"
