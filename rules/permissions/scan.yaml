summary: Reads the paths that it is given and the rules that apply to them. Runs git only for --history.
brain: none
read: [scan_targets]
run: [scan_targets]
services: [rule_roots]
