message: Hugging Face token
keywords: [hf_]
pattern: "(?<![A-Za-z0-9])(?<secret>hf_[A-Za-z0-9]{34,40}(?![A-Za-z0-9]))"
min_entropy: 3
check: random
examples:
  pass:
    - "hf_{{repeat:x:34}}"
  fail:
    - "hf_{{random:34}}"
