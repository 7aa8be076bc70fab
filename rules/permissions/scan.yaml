summary: Reads the paths that it is given (their folder, when over 50 share one) and the rules that apply to them. Runs git only for --history.
brain: none
read: [scan_targets]
run: [scan_targets]
services: [rule_roots]
