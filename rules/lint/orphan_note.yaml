summary: A note with a cabecao id that links to no note, and that none links to
severity: info
select: notes
where: { live: true, managed: true, not: { type: [handoff, episode, rule] } }
assert: { any: [{ links_in: { gt: 0 } }, { links_out: { gt: 0 } }] }
message: No note links to this one, and it links to none.
next: Link it to a note on the same topic, or use `cabecao relate`.
examples:
  pass:
    - files: { a.md: "A note of the user's own." }
    - files: { a.md: "---\nid: 01HZX3M5V8K2Q7R9T4W6Y0B1CD\n---\n", b.md: "[[a]]" }
  fail:
    - files: { a.md: "---\nid: 01HZX3M5V8K2Q7R9T4W6Y0B1CD\n---\n# Top\n[[#Top]]" }
