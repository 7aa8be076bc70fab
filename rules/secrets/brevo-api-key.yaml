message: Brevo API key
keywords: [xkeysib-, xsmtpsib-]
pattern: "(?<![A-Za-z0-9])(?<secret>x(?:key|smtp)sib-[0-9a-f]{64}-[A-Za-z0-9]{16})"
min_entropy: 3
check: not_placeholder
examples:
  pass:
    - "xkeysib-{{repeat:0:64}}-{{repeat:0:16}}"
  fail:
    - "xkeysib-{{random:64:hex}}-{{random:16}}"
