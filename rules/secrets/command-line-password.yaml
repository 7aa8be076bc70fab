message: Password on a command line
keywords: ["--pass", "--token", "--api-key", sshpass, mysql, curl]
pattern: '(?:--(?:password|passphrase|token|api-key) |\bsshpass -p ?|\bmysql(?:dump)?\b[^\r\n]{0,120}? -p|\bcurl\b[^\r\n]{0,200}? (?:-u|--user) ["'']?[\w.@-]{1,64}:)["'']?(?<secret>[^\s"''`-][^\s"''`]{5,199})'
check: credential
generic: true
examples:
  pass:
    - "mysql -u root -p inventory"
    - "curl -u user:password https://host.internal"
    - "tool --password \"$DB_PASSWORD\""
  fail:
    - "mysql -u root -p{{random:14}}"
    - "curl -u ana:{{random:20}} https://host.internal"
    - "sshpass -p {{random:14}} ssh host"
