summary: Changes notes and commits them.
brain: required
read: [brain, cache, "argument:file", enclosing_brains]
write: [brain]
run: [git]
services: [terminal, project]
