summary: A change that an agent made with an approval, listed for review
severity: info
select: changes
where: { actor: agent, undone: false }
assert: { approval: { present: false } }
message: "{{client}} changed this file with approval ({{approval}}) in operation {{op}}."
next: "If you did not approve it, run `cabecao undo --op {{op}}`."
examples:
  pass:
    - { files: {}, commits: [{ path: a.md }, { path: b.md, approval: token, undone: true }] }
  fail:
    - files: {}
      commits: [{ path: memory/rules/a.md, op: "7", client: codex, approval: token }]
      expect: ["codex changed this file with approval (token) in operation 7."]
