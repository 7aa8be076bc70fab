message: Discord bot token
keywords: [discord]
pattern: '(?<![\w.-])(?<secret>[MNO][\w-]{23,27}\.[\w-]{6}\.[\w-]{27,40}(?![\w-]))'
min_entropy: 3
check: random
examples:
  pass:
    - "Discord bot: M{{repeat:x:25}}.{{repeat:x:6}}.{{repeat:x:38}}"
  fail:
    - "Discord bot: M{{random:25}}.{{random:6}}.{{random:38}}"
