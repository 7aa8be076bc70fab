message: Databricks token
keywords: [dapi]
pattern: "(?<![A-Za-z0-9])(?<secret>dapi[0-9a-f]{32}(?![A-Za-z0-9]))"
min_entropy: 3
check: not_placeholder
examples:
  pass:
    - "dapi{{repeat:0:32}}"
  fail:
    - "dapi{{random:32:hex}}"
