message: Terraform Cloud token
keywords: [".atlasv1."]
pattern: '(?<![A-Za-z0-9])(?<secret>[A-Za-z0-9]{14}\.atlasv1\.[\w=-]{60,90})'
min_entropy: 3
check: not_placeholder
examples:
  pass:
    - "{{repeat:x:14}}.atlasv1.{{repeat:x:67}}"
  fail:
    - "{{random:14}}.atlasv1.{{random:67}}"
