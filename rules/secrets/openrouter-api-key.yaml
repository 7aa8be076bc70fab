message: OpenRouter API key
keywords: [sk-or-]
pattern: '(?<secret>sk-or-v\d-[A-Za-z0-9]{40,128})'
min_entropy: 3
check: not_placeholder
examples:
  pass:
    - "sk-or-v1-{{repeat:0:64}}"
  fail:
    - "sk-or-v1-{{random:64:hex}}"
