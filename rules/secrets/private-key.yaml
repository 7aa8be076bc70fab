# The first line alone is prose about keys. Some of the key has to follow it.
message: Private key
keywords: ["private key", putty-user-key-file]
pattern: '(?<secret>(?:-{4,5} ?BEGIN [A-Z0-9 ]{0,24}PRIVATE KEY(?: BLOCK)? ?-{4,5}(?:(?:[\s>"''+,]|\\[rn]){1,40}[A-Z][\w-]{2,20}: [^\r\n\\]{0,100}(?=[\r\n\\])){0,4}|PuTTY-User-Key-File-\d:[^\0]{0,2000}?Private-Lines: \d{1,3})(?:[\s>"''+,]|\\[rn]){0,80}(?=[A-Za-z0-9+/]{0,60}[A-Z0-9])[A-Za-z0-9+/]{12}[A-Za-z0-9+/=]*(?:(?:[\r\n][\s>]{0,40}|\\r|\\n| (?=[A-Za-z0-9+/]{40}))(?:[A-Za-z0-9+/=]+(?![A-Za-z0-9+/=]| [a-z]))?){0,400})'
allow:
  - "[xX]{12}"
examples:
  pass:
    - "The file starts with {{repeat:-:1}}----BEGIN RSA PRIVATE KEY----- and must stay out of git."
    - "{{repeat:-:1}}----BEGIN PRIVATE KEY-----\n...\n-----END PRIVATE KEY-----"
    - "-----BEGIN PUBLIC KEY-----\n{{random:64}}"
    - "{{repeat:-:1}}----BEGIN PRIVATE KEY-----\n{{repeat:X:64}}"
  fail:
    - "{{repeat:-:1}}----BEGIN RSA PRIVATE KEY-----\n{{random:64}}\n{{random:64}}\n-----END RSA PRIVATE KEY-----"
    - "{{repeat:-:1}}----BEGIN OPENSSH PRIVATE KEY-----\r\n{{random:70}}"
    - "\"private_key\": \"{{repeat:-:1}}----BEGIN PRIVATE KEY-----\\n{{random:64}}\\n\""
    - "{{repeat:-:1}}----BEGIN PGP PRIVATE KEY BLOCK-----\nVersion: 2\n\n{{random:64}}"
    - "{{repeat:-:1}}----BEGIN RSA PRIVATE KEY-----\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,{{random:32:hex}}\n\n{{random:64}}"
    - "> {{repeat:-:1}}----BEGIN EC PRIVATE KEY-----\n> {{random:64}}"
    - "{{repeat:P:1}}uTTY-User-Key-File-3: ssh-ed25519\nEncryption: none\nPrivate-Lines: 1\n{{random:48}}"
