summary: A property such as 01/02/2024, which could be two days
severity: info
select: notes
where: { live: true }
assert: { two_way_dates: { present: false } }
message: "The date in {{two_way_dates}} could have the day or the month first, so search and list take it for text."
next: Write it with the year first, as in 2024-02-01.
examples:
  pass:
    - files: { a.md: "---\ndate: 13/02/2024\nread: 02/02/2024\ndue: 2024-02-01\n---\n" }
  fail:
    - files: { a.md: "---\ndate: 09/03/2024\nread: 3.9.2024 10:00\n---\n" }
      expect: ["The date in date, read could have the day or the month first, so search and list take it for text."]
