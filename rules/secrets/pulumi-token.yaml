message: Pulumi token
keywords: [pul-]
pattern: "(?<![A-Za-z0-9])(?<secret>pul-[0-9a-f]{40})"
min_entropy: 3
check: not_placeholder
examples:
  pass:
    - "pul-{{repeat:0:40}}"
  fail:
    - "pul-{{random:40:hex}}"
