message: xAI API key
keywords: [xai-]
pattern: "(?<![A-Za-z0-9])(?<secret>xai-[A-Za-z0-9]{70,100})"
min_entropy: 3
check: not_placeholder
examples:
  pass:
    - "xai-{{repeat:x:80}}"
  fail:
    - "xai-{{random:80}}"
