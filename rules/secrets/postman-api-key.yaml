message: Postman API key
keywords: [pmak-]
pattern: "(?<![A-Za-z0-9])(?<secret>PMAK-[0-9a-f]{24}-[0-9a-f]{34})"
min_entropy: 3
check: not_placeholder
examples:
  pass:
    - "PMAK-{{repeat:0:24}}-{{repeat:0:34}}"
  fail:
    - "PMAK-{{random:24:hex}}-{{random:34:hex}}"
