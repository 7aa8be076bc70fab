message: What an editor or a file-sync program keeps beside a file while it is open or being saved
paths:
  - ".*.sw?"
  - ".swp"
  - ".*.kate-swp"
  - ".#*"
  - "#*#"
  - ".~lock.*#"
  - "~$*.???"
  - "~$*.????"
  - "*.crswap"
  - "*___jb_tmp___"
  - "*___jb_old___"
  - ".goutputstream-*"
  - ".syncthing.*.tmp"
examples:
  pass: ["#ideas.md", film.swf, swap.md, "~$100.md"]
  fail: [.tea.md.swp, wiki/.tea.md.swo, "wiki/#tea.md#", "raw/~$report.docx"]
