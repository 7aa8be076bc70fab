summary: Reads the paths that it is given (their folder, when over 50 share one) and the rules that apply to them. Runs git only for --history, and writes only the record of --allow.
brain: none
read: [scan_targets, enclosing_brains]
write: [scan_targets]
run: [scan_targets]
services: [rule_roots, terminal]
