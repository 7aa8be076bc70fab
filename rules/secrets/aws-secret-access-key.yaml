message: AWS secret access key
keywords: [aws, secret]
pattern: '(?i)(?:aws[\w .-]{0,24}(?:secret|key)|secret[ _-]?access[ _-]?key)[\w ]{0,16}[\s"''`*=:>|]{1,12}(?<secret>[A-Za-z0-9/+]{40})(?![A-Za-z0-9/+=])'
min_entropy: 4
check: random
examples:
  pass:
    - "aws_secret_access_key = {{repeat:x:40}}"
    - "aws key rotation landed in {{random:40:hex}}"
  fail:
    - "aws_secret_access_key = {{random:40}}"
    - "\"SecretAccessKey\": \"{{random:19}}/{{random:20}}\""
    - "The AWS secret key is {{random:40}}"
