summary: Frontmatter that is not valid YAML, or a wrong value in a note that has a cabecao id
severity: error
select: problems
where: { not: { note.path: { glob: "raw/**" }, note.managed: false } }
message: "{{text}}"
next: Correct the line. A value that holds a colon or starts with a symbol needs quotes.
examples:
  pass:
    - files: { a.md: "---\ntype: recipe\nid: 12\ncreated: last spring\n---\n" }
    - files: { raw/clip.md: "---\ntitle: a: b\n---\n" }
  fail:
    - files: { a.md: "---\ntitle: a: b\n---\n" }
    - files: { a.md: "---\nid: 01HZX3M5V8K2Q7R9T4W6Y0B1CD\ntrust: total\n---\n" }
      expect: ["`trust` must be one of low, medium, high."]
