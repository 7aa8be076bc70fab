summary: A second version of a file, left by a sync conflict
severity: warning
select: files
assert: { conflict_of: { present: false } }
message: "This is a conflict copy of {{conflict_of}}."
next: Merge what it has into the original and delete it. In a brain, `cabecao resolve` helps.
examples:
  pass:
    - files: { conflict-resolution.md: "" }
  fail:
    - files: { a.conflict-desk-20260101-120000.md: "" }
      expect: ["This is a conflict copy of a.md."]
    - files: { map.sync-conflict-20260101-120000-ABCDEFG.png: "" }
    - files: { a (conflicted copy 2026-01-01).md: "" }
