message: Slack token
keywords: [xox, xapp-]
pattern: "(?<secret>(?:xox[abceoprs]|xapp)-[A-Za-z0-9-]{10,255})"
min_entropy: 3
check: random
examples:
  pass:
    - "xoxb-{{repeat:x:12}}-{{repeat:x:12}}-{{repeat:x:24}}"
    - "xoxb-bot-token-goes-there"
  fail:
    - "xoxb-{{random:12:digits}}-{{random:12:digits}}-{{random:24}}"
    - "xapp-1-{{random:11:upper}}-{{random:40:hex}}"
