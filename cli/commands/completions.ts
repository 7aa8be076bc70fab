import type { Command } from "../command.ts";
import { SCRIPTS } from "../completions/scripts.ts";
import { levelsOf } from "../completions/tree.ts";

export default {
  name: "completions",
  summary: "Print a script that has your shell complete commands, flags and choices.",
  group: "Set up",
  profile: "none",
  arguments: [{ name: "shell", description: "The shell", required: true, choices: Object.keys(SCRIPTS) }],
  examples: [
    'eval "$(cabecao completions bash)"',
    'eval "$(cabecao completions zsh)"',
    "cabecao completions fish > ~/.config/fish/completions/cabecao.fish",
    "cabecao completions powershell | Out-String | Invoke-Expression",
  ],
  async run(args) {
    // The list of commands loads this file, so this file cannot load the list until it runs.
    const { commandSpecs } = await import("../_specs.ts");
    const shell = args.text("shell")!;
    const script = SCRIPTS[shell](await levelsOf(commandSpecs));
    return { data: { shell, script }, raw: script };
  },
} satisfies Command;
