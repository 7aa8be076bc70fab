message: Sentry token
keywords: [sntry]
pattern: '(?<![A-Za-z0-9])(?<secret>sntryu_[0-9a-f]{64}|sntrys_[\w+/=]{60,400})'
min_entropy: 3
check: not_placeholder
examples:
  pass:
    - "sntryu_{{repeat:0:64}}"
  fail:
    - "sntryu_{{random:64:hex}}"
