message: Tencent Cloud secret id
keywords: [akid]
pattern: "(?<![A-Za-z0-9])(?<secret>AKID[A-Za-z0-9]{32}(?![A-Za-z0-9]))"
min_entropy: 3
allow_context:
  # A signed link names its key to whoever gets it, and holds only a signature made with it.
  - '(?i)[?&](?:amp;)?(?:q-ak)=\w{1,40}$'
check: not_placeholder
examples:
  pass:
    - "AKID{{repeat:x:32}}"
    - "https://host.internal/a.png?q-ak=AKID{{random:32}}"
  fail:
    - "AKID{{random:32}}"
