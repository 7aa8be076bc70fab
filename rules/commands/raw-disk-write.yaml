message: Writes raw bytes over a file or a disk
patterns:
  - '(?<![\w-])dd(?:(?:[ \t]|\\\r?\n){1,20}[a-z]{2,8}=[^\s|;&`]{1,200}){0,6}?(?:[ \t]|\\\r?\n){1,20}(?:if|of)='
  - '>[ \t]{0,4}/dev/(?:sd[a-z]|nvme\d|r?disk\d|mmcblk\d)'
examples:
  pass:
    - "Dates are dd/mm/yyyy."
    - "Press dd to delete a line."
    - "add if=1"
  fail:
    - "dd if=/dev/zero of=/dev/sda"
    - "dd bs=4M of=/dev/disk2"
    - "cat image > /dev/sdb"
