summary: A link to a heading or block that its note does not have
severity: warning
select: links
where: { not: { from.path: { glob: "raw/**" } }, anchor_found: false, placeholder: false }
message: '{{to.path}} has no heading or block "{{anchor}}".'
next:
  - 'Did you mean "{{suggestion}}"?'
  - Correct what follows the hash sign, or link to the whole note.
examples:
  pass:
    - files:
        a.md: "[[b#Why now]] [[b#^k1]] [web](b.md#why-now) [[c.pdf#page=2]] [[missing#Heading]]"
        b.md: "# Why, now?\n\nBecause. ^k1\n"
        c.pdf: ""
  fail:
    - files: { a.md: "# Plan\n[[#Plans]]" }
      expect: ['a.md has no heading or block "Plans".']
    - files: { a.md: "![[b#^k2]]", b.md: "Because. ^k1" }
