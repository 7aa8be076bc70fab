message: Mailchimp API key
keywords: ["-us1", "-us2", "-us3", "-us4", "-us5", "-us6", "-us7", "-us8", "-us9"]
pattern: '(?<![A-Za-z0-9])(?<secret>[0-9a-f]{32}-us\d{1,2}(?![A-Za-z0-9]))'
min_entropy: 3
check: not_placeholder
examples:
  pass:
    - "{{repeat:0:32}}-us14"
  fail:
    - "{{random:32:hex}}-us14"
