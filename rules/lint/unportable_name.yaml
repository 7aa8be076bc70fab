summary: A file name that fails on Windows, macOS or Linux
severity: warning
select: files
assert: { unportable: { present: false } }
message: "This path does not work on every system: {{unportable}}."
next: Rename it in Obsidian or with `cabecao move`, so that links follow.
examples:
  pass:
    - files: { console.md: "", "Café & bar (2).md": "" }
  fail:
    - files: { "why?.md": "" }
      expect: ["This path does not work on every system: Windows does not allow ? in a name."]
    - files: { aux/a.png: "" }
    - files: { Tea.md: "", tea.md: "" }
