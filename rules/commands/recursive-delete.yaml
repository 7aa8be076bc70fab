message: Deletes a folder tree without asking
patterns:
  - '(?<![\w-])rm(?=(?:(?:[ \t]|\\\r?\n){1,20}[^\s|;&`]{1,200}){0,6}?(?:[ \t]|\\\r?\n){1,20}(?:-[dfiIv]{0,4}[rR][dfiIvrR]{0,4}|--recursive)(?![\w-]))(?=(?:(?:[ \t]|\\\r?\n){1,20}[^\s|;&`]{1,200}){0,6}?(?:[ \t]|\\\r?\n){1,20}(?:-[drRiIv]{0,4}f[dfiIvrR]{0,4}|--force)(?![\w-]))'
  - '(?<![\w-])rm(?:[ \t]|\\\r?\n){1,20}(?:-[rR]|--recursive)(?:[ \t]|\\\r?\n){1,20}(?:/|~/?|\*|\$HOME/?)\*?(?![\w./-])'
  - '(?i)(?<![\w-])Remove-Item(?=(?:(?:[ \t]|\\\r?\n){1,20}[^\s|;&`]{1,200}){0,6}?(?:[ \t]|\\\r?\n){1,20}(?:-Recurse)(?![\w-]))(?=(?:(?:[ \t]|\\\r?\n){1,20}[^\s|;&`]{1,200}){0,6}?(?:[ \t]|\\\r?\n){1,20}(?:-Force)(?![\w-]))'
  - '(?i)(?<![\w-])(?:rmdir|rd|del)(?=(?:(?:[ \t]|\\\r?\n){1,20}[^\s|;&`]{1,200}){0,6}?(?:[ \t]|\\\r?\n){1,20}(?:/s)(?![\w-]))(?=(?:(?:[ \t]|\\\r?\n){1,20}[^\s|;&`]{1,200}){0,6}?(?:[ \t]|\\\r?\n){1,20}(?:/q)(?![\w-]))'
examples:
  pass:
    - "rm notes.txt"
    - "rm -f build.log"
    - "docker run --rm -it app"
    - "The firm -rf antenna"
  fail:
    - "rm -rf build"
    - "Run `rm -fr /tmp/cache`"
    - "rm -r -f dist"
    - "/bin/rm -Rf ~"
    - "rm --recursive --force out"
    - "rm build -rfv"
    - "rm -r /"
    - "Remove-Item out -Recurse -Force"
    - "rd /s /q C:\\out"
