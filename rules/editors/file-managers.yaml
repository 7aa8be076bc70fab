message: What macOS and Windows keep about a folder and its files
paths: [".DS_Store", "._*", "Thumbs.db", "desktop.ini"]
examples:
  pass: [_index.md, desktop.md]
  fail: [.DS_Store, wiki/._tea.md, raw/thumbs.db]
