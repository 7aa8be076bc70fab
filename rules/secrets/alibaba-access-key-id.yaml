message: Alibaba Cloud access key id
keywords: [ltai]
pattern: "(?<![A-Za-z0-9])(?<secret>LTAI[A-Za-z0-9]{12,20}(?![A-Za-z0-9]))"
min_entropy: 3
check: random
examples:
  pass:
    - "LTAI{{repeat:x:20}}"
  fail:
    - "LTAI{{random:20}}"
