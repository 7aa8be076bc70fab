message: Secret assigned to a name that says so
keywords: [pass, pwd, senha, secret, segredo, token, credential, key, chave, "密码"]
pattern: '(?i)(?:pass(?:word|wd|phrase)|pwd(?<![a-z]pwd)|pass(?<=[a-z]_pass)|senha|secret|segredo|token|credentials?|key(?<=(?:api|access|private|secret|signing|encryption|master|auth|license)[ _.-]?key)|chave[ _-](?:d[ae][ _-])?(?:api|acesso|secreta)|密码)(?<!(?:page|next|continuation|cursor|sync|csrf|xsrf|design|publickey)[_-]?token|\.svg\?token)(?!(?<=\btoken)\W{1,4}[0-9a-f]{40}\b)(?:[_-](?:prod|production|dev|staging|live|test|value|base|admin|root|db|banco|wifi|\d))?(?:\\?["''`]|\*\*|__|\])?[ \t]{0,20}(?:=>|:=|::|[:：]|(?<= )\|(?= )|=(?! \w{1,40}=\w)|>(?<=<[\w:]{3,40}>)(?=[^<\n]{6,200}</))(?:\*\*|__)?[ \t]{0,20}(?:\\?["''`“‘]|\*\*)?(?<secret>(?<=["“])[^"”\s][^"”\r\n]{5,199}(?=["”])|(?<=[''‘])[^''’\s][^''’\r\n]{5,199}(?=[''’])|(?<=`)[^`\s][^`\r\n]{5,199}(?=`)|[^\s"''`“‘*=>|](?:(?![&;]\w{1,30}=|</|\\n|\)?\]\()[^\s"''`”’,，。]){5,511}(?<![.;:?)\]}|\\>]|\*\*|\*(?=\*)))'
check: credential
generic: true
examples:
  pass:
    - "password: <your password>"
    - "password = os.environ[\"DB_PASSWORD\"]"
    - "const token = response.data.access_token2;"
    - "api_key: YOUR_API_KEY"
    - "secret: ${{ secrets.DEPLOY_KEY }}"
    - "password: required"
    - "Password: stored in the team vault"
    - "token_id: {{random:32:hex}}"
    - "token: 01J{{random:23:digits}}"
    - "max_tokens: 128000"
    - "secret: my-app-tls-2024"
    - "private_key: ~/.ssh/id_ed25519"
    - "password: \"Enter your password again\""
    - "password: {{repeat:*:10}}"
    - "token = base64Decoder"
    - "grep -E token|key2|id3|x9 notes.md"
    - "DB_PASSWORD= FILTER=slow2 make test"
    - "![coverage](https://host.internal/badge.svg?token={{random:10}})"
    - "password: varchar(255)"
    - "token: model-4o-mini-2031-07-18"
    - "nextPageToken: {{random:24}}"
  fail:
    - "password: {{random:16}}"
    - "DB_PASSWORD={{random:12}}"
    - "\"apiKey\": \"{{random:32:hex}}\""
    - "{{repeat:s:1}}enha: Girassol2024!"
    - "**{{repeat:P:1}}assword:** tulip-garden-77"
    - "client_secret = '{{random:40}}'"
    - "https://host.internal/feed?token={{random:24}}&page=2"
    - "{{repeat:p:1}}assword = \"violet anchor drift meadow\""
    - "API key: {{random:32}}"
    - "{{repeat:p:1}}assword: hunter2"
    - "{{repeat:密:1}}码：Tulip#2031"
    - "<password>{{random:14}}</password>"
    - "| Password | {{random:14}} |"
