message: Secret assigned to a name that says so
keywords: [pass, pwd, "pw:", "pw=", "pw =", psk, senha, secret, segredo, token, credential, key, chave, "密码"]
pattern: '(?i)(?:pass(?:word|wd|phrase)|p(?:wd?|sk)(?<![a-z]p(?:wd?|sk))|pass(?<=(?:[a-z]_|db|smtp|mail|admin|root|user)pass)|(?-i:[Pp]ass)(?<=(?:^|[\n,{|/*"''-]|\b(?:user|login|usu.rio)\b[^\n]{1,60}) {0,8}pass)|senha|secret|segredo|token|credentials?|key(?<=(?:api|access|private|secret|signing|encryption|master|auth|license|preshared)[ _.-]?key)|chave[ _-](?:d[ae][ _-])?(?:api|acesso|secreta)|密码)(?<!(?:page|next|continuation|cursor|sync|csrf|xsrf|design|publickey)[_-]?token|\.svg\?token)(?!(?<=\btoken)\W{1,4}(?:0x)?[0-9a-f]{40}\b|:\$\w{1,40}@)(?:\d|[_-](?:prod|production|dev|staging|live|test|value|base|admin|root|db|banco|wifi|\d)|(?-i:(?<=[A-Z])(?:_[A-Z\d]{1,20}){1,2})(?<!_(?:id|hash|file|path|dir|ur[il]|name|user|type|header|prefix|regex|pattern|version|address|ttl|expir\w{1,5}))(?==(?!["'']?\d+\b)))?(?:\\?["''`]\]?|\*\*|__|\])?[ \t]{0,20}(?:: ?(?:str|string) ?=|,(?<=(?-i:\(["''][A-Z_]{3,40}["'']),)(?= ?["''])|\((?<=set\w{5,10}\()(?=["''])|value=(?<=" value=)|=>|:=|::|[:：]|(?<= )\|(?= )|=(?! \w{1,40}=\w)|>(?<=<[\w:]{3,40}>)(?=[^<\n]{6,200}</))(?:\*\*|__)?[ \t]{0,20}(?:\\?["''`“‘]|\*\*?|==(?=\S{6,60}==))?(?<secret>(?<=["“])[^"”\s][^"”\r\n]{5,199}(?=["”])|(?<=[''‘])[^''’\s][^''’\r\n]{5,199}(?=[''’])|(?<=`)[^`\s][^`\r\n]{5,199}(?=`)|[^\s"''`“‘*=>|](?:(?![&;]\w{1,30}=|</|\\n|\)?\]\()[^\s"''`”’,，。]){5,511}(?:\.\.\.|(?<![.;:?)\]}|\\>]|\*\*|\*(?=\*))))'
allow:
  # Keys that are made to be published: Stripe's, Mapbox's, PostHog's, and the public halves of SSH and age keys.
  - '^(?:pk_(?:live|test)_|pk\.eyJ|phc_|age1[a-z\d]{58}$|ssh-(?:rsa|ed25519)\b|ecdsa-sha2-)'
allow_context:
  # The id or fingerprint of a GPG key, as git and package managers name one.
  - '(?i)(?:signing|gpg|pgp)[ _.-]?key\W{1,8}(?:0x)?(?-i:[0-9A-F]{8}|[0-9A-Fa-f]{16}|[0-9A-F]{40})!?$'
  # What a share button adds to a link, to tell who shared it.
  - '(?i)[?&](?:amp;)?(?:[a-z]{1,12}_)?(?:xsec|share[rd]?|sharing|mid|trk|track(?:ing)?|ref(?:erral|errer)?|click|mkt|utm)\\?[_-]?token=[^\s&]{1,600}$'
  - '//mp\.weixin\.qq\.com/s[/?]\S{0,900}\btoken=\d{1,12}$'
  - '//[\w.-]{1,100}/p/[\w-]{1,200}\?(?:\S{0,500}&)?token=eyJ[\w.-]{1,600}$'
  # A signed link names its key, and holds only a signature made with it.
  - '(?i)[?&](?:amp;)?x-(?:amz|goog|oss|tos)-credential=\S{1,600}$'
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
    - "api_key: sk-ant-api03-..."
    - "token: {{random:7:hex}}"
    - "token = self._fp.read(1)[0]"
    - "--- PASS: TestRound2"
    - "TOKEN_ID={{random:20}}"
    - "PASSWORD_TIMEOUT=3600000"
    - "password: String!"
    - "Token: '#d0d0d0'"
    - "https://x-access-token:$TOKEN@git.internal/app2"
    - "n.password=o.slice(r+1),n.port=0"
    - "a.readToken=function(){this.t2=!0;try{b()}}"
    - "this.token=l}}DATA(e){for(;p(e)||n2(e);)"
    - "pass: [model/all-MiniLM-L6, other]"
    - "signingkey = {{random:16:hex}}"
    - "api_key: pk_live_{{random:24}}"
    - "https://host.internal/explore/1?xsec_token={{random:44}}=&xsec_source=pc_share"
    - "https://host.internal/article/1?app=news&share_token={{random:32:hex}}"
    - "https://host.internal/feed?midToken={{random:14}}&trk=eml"
    - "https://host.internal/a.png?X-Amz-Credential=AKIA{{random:16:base32}}%2F20310101%2Fs3&X-Amz-Expires=300"
  fail:
    - "signing_key = {{random:32:hex}}"
    - "share_token: {{random:32}}"
    - "https://host.internal/feed?share_token={{random:24}}&access_token={{random:24}}"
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
    - "user: ana, {{repeat:p:1}}ass: Tulip2031!"
    - "pw: {{random:12}}"
    - "DB_PASSWORD_READONLY={{random:16}}"
    - "const password: string = \"{{random:16}}\""
    - "define('DB_PASSWORD', '{{random:16}}');"
    - "os.environ[\"API_KEY\"] = \"{{random:32}}\""
    - "{{repeat:s:1}}enha: 2031ipe"
