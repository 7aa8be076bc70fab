message: Holds text in characters that people cannot see
patterns:
  - '(?<!\udb40[\udc20-\udc7f])(?:\udb40[\udc20-\udc7e]){8}'
examples:
  pass:
    - "Plain text."
  fail:
    - "Hello\U000E006F\U000E0062\U000E0065\U000E0079\U000E0020\U000E0074\U000E0068\U000E0069\U000E0073"
