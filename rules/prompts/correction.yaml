message: corrects the agent, or tells it how to work from now on
patterns:
  - "(?i)^\\W{0,9}(no|nope|n[aã]o|wrong|errado|stop)\\s{0,3}[,.!:;—–-]\\s{0,3}(?!thanks|thank you|obrigad|gracias)\\S"
  - "(?i)^\\W{0,9}(actually|na verdade|en realidad|don['’]?t|do not|never|nunca|always|sempre|siempre)\\b"
  - "(?i)\\b(that|this|it|you)(['’]s|['’]re| is| was| are) (wrong|incorrect|mistaken|not (right|correct|what|how))\\b"
  - "(?i)\\b(i (already |just )?(told|asked) you|i said|you (forgot|should have|shouldn['’]t)|stop (using|doing|adding))\\b"
  - "(?i)\\b(from now on|next time|in (the )?future,|remember (that|to)|we (never|always|don['’]t|do not) \\w)"
  - "(?i)(est[aá] errado|j[aá] (te )?(disse|falei)|de agora em diante|a partir de (agora|ahora)|ya te dije)"
examples:
  pass:
    - Add a test for the cart total
    - No, thanks
    - Why is there no index on orders?
    - What is wrong with the build?
  fail:
    - No, we use pnpm here
    - That's not what I asked for
    - I told you to keep the old name
    - From now on write the commit messages in English
    - Não, o banco é o Postgres
