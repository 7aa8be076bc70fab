message: OpenAI API key
keywords: [sk-]
pattern: '(?<![A-Za-z0-9])(?<secret>sk-(?:proj|svcacct|admin|None)-[\w-]{20,255}|sk-[A-Za-z0-9]{20,255}(?![\w-]))'
min_entropy: 3
check: random
examples:
  pass:
    - "sk-proj-{{repeat:x:120}}"
    - "task-{{random:32}}"
    - "sk-learn-pipelines-and-transformers"
  fail:
    - "sk-proj-{{random:120}}"
    - "sk-{{random:20}}T3BlbkFJ{{random:20}}"
