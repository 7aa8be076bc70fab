message: PlanetScale token or password
keywords: [pscale_]
pattern: '(?<![A-Za-z0-9])(?<secret>pscale_(?:tkn|pw|oauth)_[\w-]{32,64})'
min_entropy: 3
check: not_placeholder
examples:
  pass:
    - "pscale_pw_{{repeat:x:43}}"
  fail:
    - "pscale_pw_{{random:43}}"
