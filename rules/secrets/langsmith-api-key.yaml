message: LangSmith API key
keywords: [lsv2_]
pattern: "(?<![A-Za-z0-9])(?<secret>lsv2_(?:pt|sk)_[0-9a-f]{32}_[0-9a-f]{10})"
min_entropy: 3
check: not_placeholder
examples:
  pass:
    - "lsv2_pt_{{repeat:0:32}}_{{repeat:0:10}}"
  fail:
    - "lsv2_pt_{{random:32:hex}}_{{random:10:hex}}"
