summary: A key, token, password or card number
severity: error
fixed: true
select: secrets
message:
  - "Possible secret ({{rule}}) in the file's {{in}}."
  - "Possible secret ({{rule}})."
next:
  - "Give the file another {{in}}, and revoke the secret."
  - Remove it and revoke it. If it is no secret, add cabecao:allow-secret to the line, or run `cabecao scan --allow`.
examples:
  pass:
    - files: { a.md: "The token is in the password manager." }
    - files: { a.md: "ghp_{{random:36}} <!-- cabecao:allow-secret -->" }
  fail:
    - files: { a.md: "Deploy with ghp_{{random:36}}" }
      expect: ["Possible secret (github-token)."]
