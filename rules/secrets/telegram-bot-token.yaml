message: Telegram bot token
keywords: [":aa"]
pattern: '(?<!\d)(?<secret>\d{8,10}:AA[\w-]{32,34}(?![\w-]))'
min_entropy: 3
check: not_placeholder
examples:
  pass:
    - "{{repeat:x:10}}:AA{{repeat:x:33}}"
  fail:
    - "{{random:10:digits}}:AA{{random:33}}"
