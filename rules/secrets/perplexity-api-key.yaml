message: Perplexity API key
keywords: [pplx-]
pattern: "(?<![A-Za-z0-9])(?<secret>pplx-[A-Za-z0-9]{40,64})"
min_entropy: 3
check: not_placeholder
examples:
  pass:
    - "pplx-{{repeat:x:48}}"
  fail:
    - "pplx-{{random:48}}"
