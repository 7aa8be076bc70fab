# The label ends its line, and the value has a line to itself.
message: Secret on the line under a name that says so
keywords: [password, passphrase, senha, secret, token, api key, api_key, api-key, access key, access_key, access-key]
pattern: '(?i)(?:password|passphrase|senha|secret|token|key(?<=(?:api|access|secret)[ _-]key))(?<!(?:page|next|continuation|cursor|sync|csrf|xsrf|design)[ _-]?token)(?:(?:\*\*)?:(?:\*\*| [|>][-+]?)?[ \t]{0,8}(?:\r?\n){1,2}(?:[ \t]{0,20}- )?|(?<=(?:^|\n)(?:#{1,6} |\*\*)?(?:[a-z-]{1,12} )?\w{3,10})(?:\*\*)?[ \t]{0,8}(?:\r?\n){1,2}|(?<=- \w{3,10})\r?\n(?<!\n[ \t]{1,20}- \w{3,10}\r?\n)[ \t]{1,8}- |(?<=name: \w{1,40})\r?\n[ \t]{1,20}value: )(?:[ \t]{0,20}```\w{0,10}\r?\n)?[ \t]{0,20}["''`]?(?<secret>[A-Za-z0-9][\w!@#$%&*+/.^~-]{7,199}={0,2})["''`]?(?=[ \t]{0,8}(?:[\r\n]|$))'
allow:
  - "^[0-9a-f]{40}$"
  - "^[A-Z]{2,10}-\\d{1,6}$"
  - "^\\d+$"
check: credential
generic: true
examples:
  pass:
    - "## Password\n\nAsk the team."
    - "token:\n  lifetime2: 3600"
    - "- change password\n- Windows11"
    - "Token:\n\n```sh\ngh-auth-token\n```"
    - "- name: DB_PASSWORD\n  value: changeme"
  fail:
    - "## Password\n\n`{{random:16}}`"
    - "API key:\r\n```\r\n{{random:32}}\r\n```"
    - "password: |\n  {{random:16}}"
    - "- Senha\n  - {{random:16}}"
    - "- name: DB_PASSWORD\n  value: \"{{random:16}}\""
