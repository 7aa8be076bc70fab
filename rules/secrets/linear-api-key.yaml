message: Linear API key
keywords: [lin_api_]
pattern: "(?<![A-Za-z0-9])(?<secret>lin_api_[A-Za-z0-9]{32,48})"
min_entropy: 3
check: not_placeholder
examples:
  pass:
    - "lin_api_{{repeat:x:40}}"
  fail:
    - "lin_api_{{random:40}}"
