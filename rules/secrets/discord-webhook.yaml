message: Discord webhook address
keywords: ["/api/webhooks/"]
pattern: 'discord(?:app)?\.com/api/webhooks/\d{15,22}/(?<secret>[\w-]{60,80})'
min_entropy: 3
check: not_placeholder
examples:
  pass:
    - "https://discord.com/api/webhooks/{{repeat:x:18}}/{{repeat:x:68}}"
  fail:
    - "https://discord.com/api/webhooks/{{random:18:digits}}/{{random:68}}"
