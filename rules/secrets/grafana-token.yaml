message: Grafana token
keywords: [glsa_, glc_]
pattern: "(?<![A-Za-z0-9])(?<secret>glsa_[A-Za-z0-9]{32}_[0-9a-f]{8}|glc_[A-Za-z0-9+/]{32,400})"
min_entropy: 3
check: not_placeholder
examples:
  pass:
    - "glsa_{{repeat:0:32}}_{{repeat:0:8}}"
  fail:
    - "glsa_{{random:32}}_{{random:8:hex}}"
