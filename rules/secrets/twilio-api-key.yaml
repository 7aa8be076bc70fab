message: Twilio API key
keywords: [twilio]
pattern: "(?<![A-Za-z0-9])(?<secret>SK[0-9a-f]{32}(?![A-Za-z0-9]))"
min_entropy: 3
check: not_placeholder
examples:
  pass:
    - "Twilio key SK{{repeat:0:32}}"
  fail:
    - "Twilio key SK{{random:32:hex}}"
