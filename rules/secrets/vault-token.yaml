message: HashiCorp Vault token
keywords: [hvs., hvb.]
pattern: '(?<![A-Za-z0-9])(?<secret>hv[sb]\.[\w-]{24,500})'
min_entropy: 3
check: random
examples:
  pass:
    - "hvs.{{repeat:x:90}}"
  fail:
    - "hvs.{{random:90}}"
