message: Mailgun API key
keywords: [key-]
pattern: "(?<![A-Za-z0-9])(?<secret>(?<![_-])key-[0-9a-f]{32}(?![A-Za-z0-9]))"
min_entropy: 3
check: not_placeholder
examples:
  pass:
    - "key-{{repeat:0:32}}"
  fail:
    - "key-{{random:32:hex}}"
