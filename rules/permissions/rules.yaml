summary: Reads one folder of rules.
brain: none
read: [user_rules]
services: [rule_roots]
