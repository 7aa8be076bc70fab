message: Deletes a folder tree without asking
patterns:
  - '(?<![\w-])rm(?=(?:(?:[ \t]|\\\r?\n){1,20}[^\s|;&`]{1,200}){0,6}?(?:[ \t]|\\\r?\n){1,20}(?:-[dfiIv]{0,4}[rR][dfiIvrR]{0,4}|--recursive)(?![\w-]))(?=(?:(?:[ \t]|\\\r?\n){1,20}[^\s|;&`]{1,200}){0,6}?(?:[ \t]|\\\r?\n){1,20}(?:-[drRiIv]{0,4}f[dfiIvrR]{0,4}|--force)(?![\w-]))'
  - '(?<![\w-])rm(?:[ \t]|\\\r?\n){1,20}(?:-[rR]|--recursive)(?:[ \t]|\\\r?\n){1,20}(?:/|~/?|\*|\$HOME/?)\*?(?![\w./-])'
  - '(?i)(?<![\w-])Remove-Item(?=(?:(?:[ \t]|\\\r?\n){1,20}[^\s|;&`]{1,200}){0,6}?(?:[ \t]|\\\r?\n){1,20}(?:-Recurse)(?![\w-]))(?=(?:(?:[ \t]|\\\r?\n){1,20}[^\s|;&`]{1,200}){0,6}?(?:[ \t]|\\\r?\n){1,20}(?:-Force)(?![\w-]))'
  - '(?i)(?<![\w-])(?:rmdir|rd|del)(?=(?:(?:[ \t]|\\\r?\n){1,20}[^\s|;&`]{1,200}){0,6}?(?:[ \t]|\\\r?\n){1,20}(?:/s)(?![\w-]))(?=(?:(?:[ \t]|\\\r?\n){1,20}[^\s|;&`]{1,200}){0,6}?(?:[ \t]|\\\r?\n){1,20}(?:/q)(?![\w-]))'
# A project's own build folders, by relative paths, and then the end of the command or plain prose.
except:
  - '(?i)^(?:rm|Remove-Item|rmdir|rd)(?: +(?:--?[a-z]{1,12}|/[sq])){0,4}(?: +(?:\.[/\\])?(?:\w[\w-]{0,40}[/\\]){0,4}(?:node_modules|dist|build|_build|out|target|obj|coverage|venv|__pycache__|DerivedData|Pods|\.(?:next|nuxt|turbo|cache|venv|gradle|svelte-kit|parcel-cache|angular|terraform|tox|pytest_cache|mypy_cache))(?:[/\\]\.?\w[\w-]{0,40}){0,3}(?:[/\\]\*?)?){1,10}(?: +(?:--?[a-z]{1,12}|/[sq])){0,4}(?: *(?:$|&&|;)|[`"''),:]|[.…](?: |$|["''])| (?:and|then|before|after|to|when|whenever|if|first|for|so|or|because|is|fixes|clears|e|antes|para|quando)\b(?![^`;&]*\s[/~$*]))'
examples:
  pass:
    - "rm notes.txt"
    - "rm -f build.log"
    - "docker run --rm -it app"
    - "The firm -rf antenna"
    - "Never run `rm -rf data`."
    - "rm -rf build"
    - "Run `rm -rf node_modules apps/web/.next` and install again."
    - "If types go stale, rm -rf dist and build again."
    - "Remove-Item out -Recurse -Force"
  fail:
    - "rm -rf data"
    - "rm -rf build src"
    - "rm -rf dist /"
    - "rm -rf ../build"
    - "rm -rf /srv/app/dist"
    - "rm -rf build/../.."
    - "rm -rf dist and ~"
    - "rm -rf dist && rm -rf ~"
    - "Never forget to rm -rf data."
    - "Run `rm -fr /tmp/cache`"
    - "rm -r -f docs"
    - "/bin/rm -Rf ~"
    - "rm --recursive --force src"
    - "rm data -rfv"
    - "rm -r /"
    - "Remove-Item src -Recurse -Force"
    - "rd /s /q C:\\out"
