message: GitHub token
keywords: [ghp_, gho_, ghu_, ghs_, ghr_, github_pat_]
pattern: '(?<secret>gh[pousr]_[A-Za-z0-9]{30,255}|github_pat_\w{40,255})'
min_entropy: 3
check: not_placeholder
examples:
  pass:
    - "Deploy with ghp_{{repeat:x:36}}"
    - "Classic tokens start with ghp_"
  fail:
    - "Deploy with ghp_{{random:36}}"
    - "ghs_{{random:36}}"
    - "github_pat_{{random:22}}_{{random:59}}"
