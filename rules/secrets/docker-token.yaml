message: Docker Hub token
keywords: [dckr_]
pattern: '(?<![A-Za-z0-9])(?<secret>dckr_(?:pat|oat)_[\w-]{27,64})'
min_entropy: 3
check: not_placeholder
examples:
  pass:
    - "dckr_pat_{{repeat:x:27}}"
  fail:
    - "dckr_pat_{{random:27}}"
