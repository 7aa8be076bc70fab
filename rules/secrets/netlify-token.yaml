message: Netlify token
keywords: [nfp_]
pattern: "(?<![A-Za-z0-9])(?<secret>nfp_[A-Za-z0-9]{36,40})"
min_entropy: 3
check: not_placeholder
examples:
  pass:
    - "nfp_{{repeat:x:36}}"
  fail:
    - "nfp_{{random:36}}"
