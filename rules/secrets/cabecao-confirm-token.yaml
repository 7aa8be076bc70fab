message: cabecao confirmation token
keywords: [cbc_ct_]
pattern: '(?<secret>cbc_ct_[\w.-]{16,1024})'
min_entropy: 3
check: not_placeholder
examples:
  pass:
    - "cbc_ct_{{repeat:x:48}}"
    - "Tokens look like cbc_ct_…"
  fail:
    - "cbc_ct_{{random:48}}"
