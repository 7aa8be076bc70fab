message: Tailscale key
keywords: [tskey-]
pattern: "(?<![A-Za-z0-9])(?<secret>tskey-[a-z]{3,10}-[A-Za-z0-9]{8,20}-[A-Za-z0-9]{20,64})"
min_entropy: 3
check: not_placeholder
examples:
  pass:
    - "tskey-auth-{{repeat:x:12}}-{{repeat:x:32}}"
  fail:
    - "tskey-auth-{{random:12}}-{{random:32}}"
