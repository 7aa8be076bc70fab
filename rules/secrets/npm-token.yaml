message: npm access token
keywords: [npm_]
pattern: "(?<secret>npm_[A-Za-z0-9]{36,255})"
min_entropy: 3
check: not_placeholder
examples:
  pass:
    - "npm_{{repeat:x:36}}"
    - "npm_config_registry"
  fail:
    - "npm_{{random:36}}"
