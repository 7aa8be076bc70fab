message: Password inside an address
keywords: ["://"]
pattern: '://(?:(?<user>[^\s:/@"''`<>]{0,100}):(?!\k<user>@)(?!\d{1,5}[/?#]|port/)(?<secret>[^\s/"''`]{3,200}|(?=[^@]{0,40}[A-Z])[A-Za-z0-9+/]{16,100}={0,2})|(?<secret>[A-Za-z0-9]{40,100}))@(?!sha256:)[\w\[$%{<-]'
check: not_placeholder
generic: true
examples:
  pass:
    - "postgres://user:password@localhost/shop"
    - "amqp://guest:guest@localhost"
    - "https://deploy:${TOKEN}@git.internal/app"
    - "mysql://root:<password>@db"
    - "https://host:8443/people/@ana"
    - "http://host:3000?mail=ana@host.org"
    - "ssh://git@host:22/repo"
    - "docker://alpine:3.18@sha256:{{random:64:hex}}"
    - "https://ana:PAT@git.internal"
    - "postgres://shop:%(password)s@db"
    - "postgres://shop:$dbPass@db"
  fail:
    - "postgres://shop:{{random:16}}@db.internal:5432/stock"
    - "redis://:{{random:20}}@cache:6379"
    - "ftp:{{repeat:/:1}}/ana:girassol@files.internal"
    - "mongodb+srv:{{repeat:/:1}}/app:p@ss{{random:6}}@cluster.internal"
    - "postgres://shop:Q{{random:9}}/{{random:12}}@db.internal"
    - "https:{{repeat:/:1}}/{{random:40:hex}}@git.internal/app.git"
