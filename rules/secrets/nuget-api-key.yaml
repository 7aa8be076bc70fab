message: NuGet API key
keywords: [oy2]
pattern: "(?<![A-Za-z0-9])(?<secret>oy2[a-z0-9]{43}(?![A-Za-z0-9]))"
min_entropy: 3
check: not_placeholder
examples:
  pass:
    - "oy2{{repeat:x:43}}"
  fail:
    - "oy2{{random:43:lower}}"
