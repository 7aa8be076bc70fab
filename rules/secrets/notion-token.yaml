message: Notion token
keywords: [ntn_, secret_]
pattern: "(?<![A-Za-z0-9])(?<secret>ntn_[A-Za-z0-9]{40,50}|secret_[A-Za-z0-9]{43}(?![A-Za-z0-9]))"
min_entropy: 3
check: random
examples:
  pass:
    - "ntn_{{repeat:x:46}}"
  fail:
    - "ntn_{{random:46}}"
    - "secret_{{random:43}}"
