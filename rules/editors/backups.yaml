message: An editor's copies of earlier versions and of deleted notes
paths: ["*~", "*.bak", ".trash/**", ".stversions/**", "logseq/bak/**", "logseq/version-files/**", "logseq/.recycle/**"]
examples:
  pass: [backup.md, "~draft.md", bak/tea.md, trash/tea.md, "old~/tea.md"]
  fail: ["tea.md~", wiki/tea.md.bak, .trash/tea.md, logseq/bak/pages/tea/1.md]
