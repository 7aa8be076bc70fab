summary: A note past its end date that nothing replaces
severity: info
select: notes
where: { live: true, superseded: false }
assert: { not: { validity: expired } }
at: [valid_until, expires_at]
message: "This note expired on {{valid_until}}."
next: Move the date, write the note that supersedes it, or `cabecao forget` it.
examples:
  pass:
    - files: { a.md: "---\nvalid_until: 2026-01-02\n---\n" }
    - files: { a.md: "---\nvalid_until: 2025-01-01\nsuperseded_by: '[[b]]'\n---\n", b.md: "" }
    - files: { memory/_archive/a.md: "---\nvalid_until: 2025-01-01\n---\n" }
  fail:
    - today: "2026-01-02"
      files: { a.md: "---\nexpires_at: 2026-01-02\n---\n" }
      expect: ["This note expired on 2026-01-02."]
