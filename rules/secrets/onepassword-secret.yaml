message: 1Password secret key or service token
keywords: [a3-, ops_eyj]
pattern: '(?<![A-Za-z0-9])(?<secret>A3-[A-Z0-9]{6}-[A-Z0-9]{6}-?[A-Z0-9]{5}(?:-[A-Z0-9]{5}){3}|ops_eyJ[\w+/-]{100,2048})'
min_entropy: 3
check: not_placeholder
examples:
  pass:
    - "A3-{{repeat:x:6}}-{{repeat:x:6}}-{{repeat:x:5}}-{{repeat:x:5}}-{{repeat:x:5}}-{{repeat:x:5}}"
  fail:
    - "A3-{{random:6:upper}}-{{random:6:upper}}-{{random:5:upper}}-{{random:5:upper}}-{{random:5:upper}}-{{random:5:upper}}"
