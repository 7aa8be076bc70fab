message: JSON Web Token
keywords: [eyj]
pattern: '(?<![A-Za-z0-9-])(?<!eyJ[\w-]{0,64})(?<secret>eyJ[\w-]{8,4096}\.e[wy][\w-]{6,16384}\.[\w-]{10,2048})'
min_entropy: 3
allow_context:
  # A newsletter's share button adds one to the link of a post, to tell who shared it.
  - '//[\w.-]{1,100}/p/[\w-]{1,200}\?(?:\S{0,500}&)?token=eyJ[\w.-]{1,900}$'
check: not_placeholder
examples:
  pass:
    - "eyJ{{repeat:x:33}}.eyJ{{repeat:x:60}}.{{repeat:x:43}}"
    - "A header such as eyJ{{random:33}} alone"
    - "https://host.internal/p/on-tea?token=eyJ{{random:33}}.eyJ{{random:60}}.{{random:43}}&utm_source=share"
  fail:
    - "https://host.internal/sign-in?token=eyJ{{random:33}}.eyJ{{random:60}}.{{random:43}}"
    - "eyJ{{random:33}}.eyJ{{random:60}}.{{random:43}}"
