summary: Another note's name in the text of a note that never links to it
severity: info
select: mentions
where:
  from.live: true
  to.live: true
  to.empty: false
  # Leaves out everyday words that happen to name a note.
  any:
    - { proper: true, letters: { gte: 3 }, mentioned_in: { lte: 50 } }
    - { to.managed: true, letters: { gte: 3 } }
    - { words: { gte: 2 }, letters: { gte: 4 }, mentioned_in: { lte: 10 } }
    - { letters: { gte: 4 }, mentioned_in: { lte: 3 } }
assert: { linked: true }
message: '"{{text}}" names {{to.path}}, which this note does not link to.'
next: "If it means that note, link it: [[{{to.name}}]]."
examples:
  pass:
    - files: { a.md: "[[Green tea]] is mild. Green tea is cheap.", Green tea.md: "Leaves." }
    - files: { a.md: "`kettle` kettles https://shop.test/kettle kettle.png", kettle.md: "Steel." }
    - files: { a.md: "So it goes.", it.md: "A novel." }
  fail:
    - files: { a.md: "Drink green tea.", Green tea.md: "Leaves.", Green.md: "A colour." }
      expect: ['"green tea" names Green tea.md, which this note does not link to.']
    - files: { a.md: "Fomos a Sa\u0303o Roque.", b.md: "---\naliases: [São Roque]\n---\n" }
    - files: { a.md: "周末去图书馆借书。", 图书馆.md: "九点开门。" }
