message: Groq API key
keywords: [gsk_]
pattern: "(?<![A-Za-z0-9])(?<secret>gsk_[A-Za-z0-9]{48,64})"
min_entropy: 3
check: not_placeholder
examples:
  pass:
    - "gsk_{{repeat:x:52}}"
  fail:
    - "gsk_{{random:52}}"
