message: PyPI upload token
keywords: [pypi-age]
pattern: '(?<![A-Za-z0-9])(?<secret>pypi-AgE[\w-]{50,1000})'
min_entropy: 3
check: not_placeholder
examples:
  pass:
    - "pypi-AgEIcHlwaS5vcmc{{repeat:x:70}}"
  fail:
    - "pypi-AgEIcHlwaS5vcmc{{random:70}}"
