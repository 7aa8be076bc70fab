message: Key or token stated in a sentence
keywords: [_key, "-key", api key, access key, private key, license key, token, secret, chave, segredo]
pattern: '(?i)(?:key(?<=(?:api|access|secret|private|license)[ _-]key|(?-i:[A-Z]_KEY(?==))(?<!(?:public|pub|publishable|site|cache|gpg|idempotency|partition|primary)_key))|token(?<!(?:page|next|continuation|cursor|sync|csrf|xsrf)[ _-]?token)|secret|segredo|chave d[ae] (?:api|acesso))(?:(?: \([^()\n]{1,30}\)| (?:for|of|to|d[aeo]|para)(?: [\w.-]{1,30}){1,4}?)?(?:\*\*)?(?: (?:is|was|é|e\u0301):? |(?: [-–—] |:(?:\*\*)? | )(?=["''`]?[\w+/=-]{0,40}?[A-Za-z0-9]{20}))|=(?<=_key=)(?:base64:)?(?=["'']?[\w+/=-]{0,40}?[A-Za-z0-9]{16}))["''`]?(?<secret>[\w+/=-]{16,512})'
allow:
  - "^(?:0x)?[0-9a-fA-F]{40}$"
  - '^(?:pk_(?:live|test)_|pk\.eyJ|phc_|age1[a-z\d]{58}$)'
check: credential
generic: true
examples:
  pass:
    - "The token is refreshed-on-every-request."
    - "The API key is YOUR_API_KEY_HERE"
    - "The token is {{random:40:hex}}"
    - "PUBLIC_KEY={{random:32}}"
    - "Use the token AuthenticationTokenProvider here"
    - "CACHE_KEY={{random:32:hex}}"
  fail:
    - "The API key for billing is {{random:32}}"
    - "O token é {{random:24}}"
    - "API key (prod): {{random:32}}"
    - "Token do bot: {{random:32}}"
    - "Use the token {{random:32}} to log in"
    - "MAPS_KEY={{random:32}}"
