message: Password on a command line
keywords: [
  "--pass",
  "--token",
  "--api-key",
  "--client-secret",
  sshpass,
  mysql,
  curl,
  redis-cli,
  " login ",
  identified by,
]
pattern: '(?:--(?:password|passphrase|token|api-key|client-secret) |\bredis-cli\b[^\r\n]{0,120}? -a |\b(?:docker|podman|az|oc) login\b[^\r\n]{0,120}? -p |\b(?:IDENTIFIED BY|identified by) (?=["''])|\bsshpass -p ?|\bmysql(?:dump)?\b[^\r\n]{0,120}? -p|\bcurl\b[^\r\n]{0,200}? (?:-u|--user) ["'']?[\w.@-]{1,64}:)["'']?(?<secret>[^\s"''`-][^\s"''`]{5,199})'
check: credential
generic: true
examples:
  pass:
    - "mysql -u root -p inventory"
    - "curl -u user:password https://host.internal"
    - "tool --password \"$DB_PASSWORD\""
    - "docker login -u ana -p $TOKEN"
  fail:
    - "mysql -u root -p{{random:14}}"
    - "curl -u ana:{{random:20}} https://host.internal"
    - "sshpass -p {{random:14}} ssh host"
    - "docker login -u ana -p {{random:24}}"
    - "redis-cli -h cache -a {{random:24}}"
    - "CREATE USER ana IDENTIFIED BY '{{random:14}}';"
