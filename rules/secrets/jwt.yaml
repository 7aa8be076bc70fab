message: JSON Web Token
keywords: [eyj]
pattern: '(?<![A-Za-z0-9-])(?<!eyJ[\w-]{0,64})(?<secret>eyJ[\w-]{8,4096}\.e[wy][\w-]{6,16384}\.[\w-]{10,2048})'
min_entropy: 3
check: not_placeholder
examples:
  pass:
    - "eyJ{{repeat:x:33}}.eyJ{{repeat:x:60}}.{{repeat:x:43}}"
    - "A header such as eyJ{{random:33}} alone"
  fail:
    - "eyJ{{random:33}}.eyJ{{random:60}}.{{random:43}}"
