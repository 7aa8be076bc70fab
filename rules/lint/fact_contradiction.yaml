summary: Current facts that give one subject and predicate different values
severity: warning
select: facts
where:
  note.live: true
  validity: current
  not:
    # These take several values. `remember` reads the same list.
    predicate: [uses, knows, likes, dislikes, has, owns, speaks, depends_on, works_on, related_to, member_of]
group_by: [subject, predicate, scope]
assert: { distinct.object: 1 }
at: object
message: "{{subject}} has {{distinct.object}} current values for {{predicate}}: see {{paths}}."
next: Give the outdated fact a valid_until date, or name it under supersedes in the newer one.
examples:
  pass:
    - files:
        a.md: &lisbon "---\nsubject: '[[Ana]]'\npredicate: lives_in\nobject: Lisbon\n---\n"
        b.md: "---\nsubject: '[[Ana]]'\npredicate: lives_in\nobject: Porto\nsupersedes: '[[a]]'\n---\n"
    - files: { a.md: *lisbon, b.md: "---\nsubject: '[[Ana]]'\npredicate: lives_in\nobject: '[[lisbon]]'\n---\n" }
    - files:
        a.md: "---\nsubject: '[[Ana]]'\npredicate: uses\nobject: Vim\n---\n"
        b.md: "---\nsubject: '[[Ana]]'\npredicate: uses\nobject: Git\n---\n"
  fail:
    - files:
        Ana.md: "---\naliases: [Aninha]\n---\n"
        a.md: *lisbon
        b.md: "---\nsubject: '[[Aninha]]'\npredicate: lives_in\nobject: Porto\n---\n"
      expect: ["Ana has 2 current values for lives_in: see a.md, b.md."]
