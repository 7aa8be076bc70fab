message: DigitalOcean token
keywords: ["_v1_"]
pattern: "(?<![A-Za-z0-9])(?<secret>do[por]_v1_[0-9a-f]{64})"
min_entropy: 3
check: not_placeholder
examples:
  pass:
    - "dop_v1_{{repeat:0:64}}"
  fail:
    - "dop_v1_{{random:64:hex}}"
