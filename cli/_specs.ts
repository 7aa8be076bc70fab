// Evaluated by the build, which bundles the value: the launcher parses and explains commands without loading them.
import { operationModules } from "../core/operations/runner/registry.ts";
import { commandModules } from "./_command_modules.ts";
import type { Command, CommandSpec } from "./command.ts";
import { type CommandSource, loadCommands } from "./load_commands.ts";

export interface RoutedSpec extends CommandSpec {
  source: CommandSource;
}

const byName = new Map<string, RoutedSpec>();

function add({ run: _run, ...spec }: Command, source: RoutedSpec["source"]): void {
  byName.set(spec.name, { ...spec, source });
}

for (const operation of Object.keys(operationModules)) {
  const [command] = await loadCommands({ operation });
  add(command, { operation });
  // A command is named as its tool is, but people used to a shell type a hyphen.
  const hyphenated = command.name.replaceAll("_", "-");
  if (hyphenated !== command.name) add({ ...command, name: hyphenated, hidden: true }, { operation });
}

// These come second, so that one of them replaces an operation's command of the same name.
for (const module of Object.keys(commandModules)) {
  for (const command of await loadCommands({ module })) add(command, { module });
}

export const commandSpecs: RoutedSpec[] = [...byName.values()].sort((a, b) => a.name < b.name ? -1 : 1);
