summary: A link or embed whose file does not exist
severity: warning
select: links
where: { not: { from.path: { glob: "raw/**" } } }
assert: { any: [{ to: { present: true } }, { placeholder: true }] }
message: 'The link to "{{target}}" leads nowhere.'
next:
  - "Did you mean {{suggestion}}?"
  - Create the file, or correct or remove the link.
fix: retarget
examples:
  pass:
    - files: { a.md: "[[B]] ![[c.png]] [d](sub/d%20e.md) `[[code]]`", sub/b.md: "", c.png: "", sub/d e.md: "" }
    - files: { template.md: "[[{{date}}]] [[<% tp.file.title %>]]" }
    - files: { raw/clip.md: "[next](page-2.html)" }
  fail:
    - files: { a.md: "[[Tea#Green|tea]]" }
      expect: ['The link to "Tea" leads nowhere.']
    - files: { a.md: "---\nuses: ['[[Short name]]']\n---\n", b.md: "---\naliases: [Short name]\n---\n" }
