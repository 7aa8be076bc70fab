message: Erases a disk by formatting it
patterns:
  - '(?<![\w-])(?:mkfs\.[a-z]\w{1,8}\b|(?:mkfs|mke2fs|wipefs)(?:[ \t]|\\\r?\n){1,20}[-/$"])'
  - '(?i)(?<!(?:\b(?:never|not|nunca|não)|n.t) )\b(?:run|use|rode|execute) `?mkfs\b'
  - '(?<![\w-])diskutil(?:[ \t]|\\\r?\n){1,20}erase'
examples:
  pass:
    - "The mkfs manual is long."
    - "Format the table first."
  fail:
    - "mkfs.ext4 /dev/sdb1"
    - "mkfs -t xfs /dev/sdc"
    - "mkfs /dev/sdb"
    - "wipefs -a /dev/sdb"
    - "diskutil eraseDisk APFS Data disk2"
    - "Run `mkfs` on the spare disk."
