summary: Current facts that give one subject and predicate different values
severity: warning
select: facts
where:
  note.live: true
  validity: current
  not:
    # These take several values. `remember` reads the same list.
    predicate: [
      uses,
      knows,
      likes,
      dislikes,
      has,
      owns,
      speaks,
      depends_on,
      works_on,
      related_to,
      member_of,
      loves,
      hates,
      enjoys,
      avoids,
      fears,
      wants,
      needs,
      interested_in,
      allergic_to,
      allergy,
      has_allergy,
      intolerant_to,
      intolerant_of,
      takes,
      takes_medication,
      diagnosed_with,
      has_condition,
      suffers_from,
      child,
      children,
      has_child,
      has_children,
      parent_of,
      child_of,
      has_parent,
      mother_of,
      father_of,
      has_son,
      has_daughter,
      son,
      daughter,
      sibling,
      sibling_of,
      has_sibling,
      brother,
      sister,
      brother_of,
      sister_of,
      grandparent_of,
      has_pet,
      pet,
      friend,
      friend_of,
      friends_with,
      colleague_of,
      works_with,
      collaborates_with,
      manages,
      mentors,
      advises,
      teaches,
      maintains,
      contributes_to,
      responsible_for,
      author_of,
      wrote,
      created,
      founded,
      invested_in,
      attended,
      visited,
      studied,
      read,
      watched,
      plays,
      practices,
      follows,
      subscribes_to,
      skilled_in,
      has_skill,
      hobby,
      has_hobby,
      citizen_of,
      supports,
      supported_on,
      compatible_with,
      integrates_with,
      requires,
      includes,
      contains,
      provides,
      offers,
      exposes,
      implements,
      calls,
      blocks,
      blocked_by,
      used_by,
      part_of,
      has_part,
      has_member,
      has_feature,
      alias,
      also_known_as,
      tagged,
    ]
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
