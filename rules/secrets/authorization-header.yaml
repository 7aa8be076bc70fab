message: Credential in an Authorization header
keywords: [bearer, authorization]
pattern: '(?i)(?:\bbearer|authorization["'']?\s{0,4}[:=]\s{0,4}["'']?(?:basic|token|bot|api-?key|(?=\s\w{20})))[ \t]{1,4}(?<secret>[\w.~+/-]{16,4096}={0,2})'
min_entropy: 3
check: random
generic: true
examples:
  pass:
    - "Authorization: Bearer <token>"
    - "Authorization: Bearer YOUR_ACCESS_TOKEN"
    - "Use bearer authentication-and-authorization"
  fail:
    - "Authorization: Bearer {{random:40}}"
    - "Authorization: Basic {{random:28}}"
    - "Authorization: {{random:40}}"
