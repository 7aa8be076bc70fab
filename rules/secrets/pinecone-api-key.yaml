message: Pinecone API key
keywords: [pcsk_]
pattern: '(?<![A-Za-z0-9])(?<secret>pcsk_\w{50,100})'
min_entropy: 3
check: not_placeholder
examples:
  pass:
    - "pcsk_{{repeat:x:6}}_{{repeat:x:63}}"
  fail:
    - "pcsk_{{random:6}}_{{random:63}}"
