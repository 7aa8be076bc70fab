message: Key or token stated in a sentence
keywords: [key, token, secret, chave, segredo]
pattern: '(?i)(?:key(?<=(?:api|access|secret|private|license)[ _-]key)|token|secret|segredo|chave d[ae] (?:api|acesso))(?: (?:for|of|to|d[aeo]|para)(?: [\w.-]{1,30}){1,4}?)? (?:is|é|e\u0301):? ["''`]?(?<secret>[\w+/=-]{16,512})'
allow:
  - "^[0-9a-f]{40}$"
check: credential
generic: true
examples:
  pass:
    - "The token is refreshed-on-every-request."
    - "The API key is YOUR_API_KEY_HERE"
    - "The token is {{random:40:hex}}"
  fail:
    - "The API key for billing is {{random:32}}"
    - "O token é {{random:24}}"
