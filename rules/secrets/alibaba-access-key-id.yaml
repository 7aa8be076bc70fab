message: Alibaba Cloud access key id
keywords: [ltai]
pattern: "(?<![A-Za-z0-9])(?<secret>LTAI[A-Za-z0-9]{12,20}(?![A-Za-z0-9]))"
min_entropy: 3
allow_context:
  # A signed link names its key to whoever gets it, and holds only a signature made with it.
  - '(?i)[?&](?:amp;)?(?:x-oss-credential|ossaccesskeyid)=\w{1,40}$'
check: random
examples:
  pass:
    - "LTAI{{repeat:x:20}}"
    - "https://host.internal/a.png?OSSAccessKeyId=LTAI{{random:20}}"
  fail:
    - "LTAI{{random:20}}"
