message: Overwrites the history of a remote
patterns:
  - '(?<![\w-])git(?:(?:[ \t]|\\\r?\n){1,20}(?:-[Cc](?:[ \t]|\\\r?\n){1,20}[^\s|;&`]{1,200}|--[\w=-]{1,60})){0,4}(?:[ \t]|\\\r?\n){1,20}push(?=(?:(?:[ \t]|\\\r?\n){1,20}[^\s|;&`]{1,200}){0,6}?(?:[ \t]|\\\r?\n){1,20}(?:--force(?:-with-lease)?|--mirror|-[uqvn]{0,3}f[uqvn]{0,3}|\+[A-Za-z][\w/:.-]{0,100})(?![\w-]))'
examples:
  pass:
    - "git push origin main"
    - "git push --follow-tags"
    - "git fetch --force"
    - "Do not force the push."
  fail:
    - "git push --force"
    - "git push -f origin main"
    - "git push origin main --force-with-lease"
    - "git -C app push origin +main"
