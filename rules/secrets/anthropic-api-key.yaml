message: Anthropic API key
keywords: [sk-ant-]
pattern: '(?<secret>sk-ant-[\w-]{20,255})'
min_entropy: 3
check: random
examples:
  pass:
    - "sk-ant-api03-{{repeat:x:93}}AA"
    - "sk-ant-api03-..."
  fail:
    - "sk-ant-api03-{{random:93}}AA"
    - "sk-ant-oat01-{{random:40}}"
