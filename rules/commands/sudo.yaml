message: Runs a command as the administrator
patterns:
  - '(?<![\w-])(?:[Ss]udo|doas|pkexec)(?:[ \t]|\\\r?\n){1,20}(?!(?:access|rights?|privileges?|permissions?|password|group|users?|mode|prompt|session|commands?|is|was|are|and|or|for|to|in|on|of|if|when|here|there|needs?|asks?|requires?|can|will|does|has|the|a|but|because|e|ou|para|no|na|em|de|do|não|pede|exige|quando)(?![\w-]))(?:[a-z./~$"''-]|\d\w|[A-Z]\w{0,40}=|Rscript)'
  - '(?i)(?<!(?:\b(?:never|not|nunca|não)|n.t) )\b(?:use|usar|(?:run|retry|prefix|install|rode|rodar|execute|instale)\b[^\n.]{0,60} (?:with|com)) `?sudo\b'
  - '(?<![\w-])su(?:[ \t]|\\\r?\n){1,20}(?:-c\b|root\b|- root\b)'
examples:
  pass:
    - "Solve one sudoku a day."
    - "Ana has sudo access on the build server."
    - "The sudo group is empty."
    - "pseudo code"
    - "Don't use sudo."
  fail:
    - "sudo apt install jq"
    - "Then `sudo -i`"
    - "echo 1 | sudo tee /proc/x"
    - "doas reboot"
    - "Always run the installer with sudo."
    - "sudo DEBIAN_FRONTEND=noninteractive apt upgrade"
    - "Sudo apt update first"
    - "Prefix it with `sudo`."
