message: Mercado Pago access token
keywords: [app_usr-]
pattern: '(?<![A-Za-z0-9])(?<secret>APP_USR-\d{10,20}-\d{6}-[0-9a-f]{32}-\d{6,12})'
min_entropy: 3
check: not_placeholder
examples:
  pass:
    - "APP_USR-{{repeat:0:16}}-{{repeat:0:6}}-{{repeat:0:32}}-{{repeat:0:9}}"
  fail:
    - "APP_USR-{{random:16:digits}}-{{random:6:digits}}-{{random:32:hex}}-{{random:9:digits}}"
