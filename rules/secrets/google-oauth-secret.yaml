message: Google OAuth secret or access token
keywords: [gocspx-, ya29.]
pattern: '(?<secret>GOCSPX-[\w-]{24,40}|ya29\.[\w.-]{40,2048})'
min_entropy: 3
check: not_placeholder
examples:
  pass:
    - "GOCSPX-{{repeat:x:28}}"
  fail:
    - "GOCSPX-{{random:28}}"
    - "ya29.{{random:120}}"
