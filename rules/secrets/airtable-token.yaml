message: Airtable token
keywords: [pat]
pattern: '(?<![A-Za-z0-9])(?<secret>pat[A-Za-z0-9]{14}\.[0-9a-f]{64})'
min_entropy: 3
check: not_placeholder
examples:
  pass:
    - "pat{{repeat:0:14}}.{{repeat:0:64}}"
  fail:
    - "pat{{random:14}}.{{random:64:hex}}"
