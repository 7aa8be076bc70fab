summary: A note that is not UTF-8, too large, a symbolic link or closed to this user
severity: warning
select: files
assert: { unreadable: { present: false } }
message: "{{name}} is not read as a note: {{unreadable}}."
next: Make it a plain, readable UTF-8 file of 8 MB at most.
examples:
  pass:
    - files: { a.md: "Café", photo.jpg: "" }
  fail:
    - files: { a.md: "Caf\uD800" }
      expect: ["a.md is not read as a note: it is not UTF-8."]
