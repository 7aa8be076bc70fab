message: Slack webhook address
keywords: [hooks.slack.com]
pattern: 'hooks\.slack\.com/(?:services|workflows|triggers)/[A-Z0-9/]{10,60}/(?<secret>[A-Za-z0-9]{20,64})'
min_entropy: 3
check: not_placeholder
examples:
  pass:
    - "https://hooks.slack.com/services/T{{repeat:x:9}}/B{{repeat:x:9}}/{{repeat:x:24}}"
  fail:
    - "https://hooks.slack.com/services/T{{random:9:upper}}/B{{random:9:upper}}/{{random:24}}"
