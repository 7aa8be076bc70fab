summary: Several notes with one cabecao id
severity: error
select: notes
where: { managed: true, conflict_of: { present: false } }
group_by: id
assert: { count: 1 }
at: id
message: "{{count}} notes have the id {{id}}: {{paths}}."
next: Keep the id in the original, and delete that line from each copy.
examples:
  pass:
    - files: { a.md: "---\nid: 1\n---\n", b.md: "---\nid: 1\n---\n" }
    - files:
        a.md: &note "---\nid: 01HZX3M5V8K2Q7R9T4W6Y0B1CD\n---\n"
        a.conflict-desk-20260101-120000.md: *note
  fail:
    - files: { a.md: *note, b.md: *note }
      expect: ["2 notes have the id 01HZX3M5V8K2Q7R9T4W6Y0B1CD: a.md, b.md."]
