message: AWS access key id
keywords: [akia, asia, abia, acca]
pattern: "(?<![A-Z0-9+])(?<secret>(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}(?![A-Za-z0-9]))"
min_entropy: 2.5
allow_context:
  # A signed link names its key to whoever gets it, and holds only a signature made with it.
  - '(?i)[?&](?:amp;)?(?:x-amz-credential|awsaccesskeyid)=\w{1,40}$'
check: not_placeholder
examples:
  pass:
    - "AKIA{{repeat:x:16}}"
    - "AKIA{{random:9:base32}}EXAMPLE"
    - "ASIA PACIFIC REGION"
    - "https://host.internal/a.png?X-Amz-Credential=AKIA{{random:16:base32}}%2F20310101"
  fail:
    - "AKIA{{random:16:base32}}"
    - "id=ASIA{{random:16:upper}}"
