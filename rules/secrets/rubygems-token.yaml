message: RubyGems API key
keywords: [rubygems_]
pattern: "(?<![A-Za-z0-9])(?<secret>rubygems_[0-9a-f]{48})"
min_entropy: 3
check: not_placeholder
examples:
  pass:
    - "rubygems_{{repeat:0:48}}"
  fail:
    - "rubygems_{{random:48:hex}}"
