message: Tencent Cloud secret id
keywords: [akid]
pattern: "(?<![A-Za-z0-9])(?<secret>AKID[A-Za-z0-9]{32}(?![A-Za-z0-9]))"
min_entropy: 3
check: not_placeholder
examples:
  pass:
    - "AKID{{repeat:x:32}}"
  fail:
    - "AKID{{random:32}}"
