message: Doppler token
keywords: [dp.]
pattern: '(?<![A-Za-z0-9])(?<secret>dp\.(?:pt|st|sa|ct)\.(?:[\w-]{2,35}\.)?[A-Za-z0-9]{40,44})'
min_entropy: 3
check: not_placeholder
examples:
  pass:
    - "dp.pt.{{repeat:x:43}}"
  fail:
    - "dp.pt.{{random:43}}"
