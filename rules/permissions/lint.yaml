summary: Reads one folder. Only for a brain does it run git, and without --fix a baseline is the one file that it may write.
brain: optional
read: [lint_target, "argument:folder", "argument:baseline", enclosing_brains]
write: [lint_target]
run: [lint_target]
services: [rule_roots, terminal]
