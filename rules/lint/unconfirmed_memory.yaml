summary: A preference, gotcha or procedure that nobody has confirmed for 180 days
severity: info
select: notes
where: { live: true, type: [preference, gotcha, procedure], validity: current }
assert: { not: { touched: { lte: today-180d } } }
at: [confirmed, updated, created]
message: "This {{type}} was last confirmed on {{touched}}."
next: If it still holds, set confirmed to today's date. If not, `cabecao forget` it.
examples:
  pass:
    - files: { a.md: "---\ntype: gotcha\ncreated: 2020-01-01\nconfirmed: 2025-07-06\n---\n" }
    - files: { a.md: "---\ntype: concept\ncreated: 2020-01-01\n---\n" }
  fail:
    - files: { a.md: "---\ntype: gotcha\ncreated: 2025-07-05\n---\n" }
      expect: ["This gotcha was last confirmed on 2025-07-05."]
