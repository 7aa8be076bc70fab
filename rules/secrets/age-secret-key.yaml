message: age secret key
keywords: [age-secret-key-1]
pattern: "(?<![A-Za-z0-9])(?<secret>AGE-SECRET-KEY-1[A-Z0-9]{58})"
min_entropy: 3
check: not_placeholder
examples:
  pass:
    - "AGE-SECRET-KEY-1{{repeat:x:58}}"
  fail:
    - "AGE-SECRET-KEY-1{{random:58:upper}}"
