message: Atlassian API token
keywords: [atatt3]
pattern: '(?<![A-Za-z0-9])(?<secret>ATATT3[\w=-]{100,300})'
min_entropy: 3
check: not_placeholder
examples:
  pass:
    - "ATATT3{{repeat:x:186}}"
  fail:
    - "ATATT3{{random:186}}"
