message: Supabase token or secret key
keywords: [sbp_, sb_secret_]
pattern: '(?<![A-Za-z0-9])(?<secret>sbp_[0-9a-f]{40}|sb_secret_[\w-]{30,64})'
min_entropy: 3
check: not_placeholder
examples:
  pass:
    - "sbp_{{repeat:0:40}}"
  fail:
    - "sbp_{{random:40:hex}}"
    - "sb_secret_{{random:31}}"
