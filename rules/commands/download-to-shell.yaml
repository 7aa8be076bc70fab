message: Runs a download without reading it
patterns:
  - '(?i)(?<![\w-])(?:curl|wget|iwr|irm|Invoke-WebRequest|Invoke-RestMethod)[ \t](?!\s{0,20}\|[^\n]{0,200}\|)(?:[^\r\n\\]|\\\r?\n?){0,400}?\|\s{0,20}(?:sudo(?: -\w{1,8}){0,3} )?(?:[\w/]{0,20}/)?(?:env )?(?:\w{1,40}=\S{0,60} ){0,3}(?:(?:ba|z|da|k|fi)?sh|iex|Invoke-Expression|pwsh|(?:python3?|perl|ruby|node|php)(?! -[mcepn]))(?![\w-]|\.\w)'
  - '(?i)(?:\b(?:(?:ba|z|da|k)?sh|source|eval|iex)[ \t]{1,8}(?:-\w{1,4}[ \t]{1,8})?["'']?(?:[<$]?\(|`)[ \t]{0,8})(?:curl|wget|iwr|irm|Invoke-WebRequest|Invoke-RestMethod)\b'
examples:
  pass:
    - "curl https://host.internal/data | jq ."
    - "curl -s https://host.internal/f | sha256sum"
    - "curl -s https://host.internal | python -m json.tool"
    - "| curl | bash | zsh |"
  fail:
    - "curl -fsSL https://host.internal/install.sh | sh"
    - "wget -qO- https://host.internal/i | sudo -E bash -"
    - "bash <(curl -s https://host.internal/i)"
    - "sh -c \"$(curl -fsSL https://host.internal/i)\""
    - "irm https://host.internal/i.ps1 | iex"
    - "curl https://host.internal/i \\\n  | bash"
    - "Install it with curl -fsSL https://host.internal/i | sh."
