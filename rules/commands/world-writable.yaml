message: Lets every account change the files
patterns:
  - '(?<![\w-])chmod(?=(?:(?:[ \t]|\\\r?\n){1,20}[^\s|;&`]{1,200}){0,6}?(?:[ \t]|\\\r?\n){1,20}(?:[0-7]?777|0?666|(?:a|o|go|ugo)[+=]r?wx?)(?![\w-]))'
examples:
  pass:
    - "chmod 755 run.sh"
    - "chmod +x run.sh"
    - "Flight 777 is late."
  fail:
    - "chmod 777 uploads"
    - "chmod -R 0777 /srv"
    - "chmod a+rwx data"
