// Evaluated by the build, which bundles the value: the launcher parses and explains commands without loading them.
import { operationModules } from "../core/operations/runner/registry.ts";
import { commandModules } from "./_command_modules.ts";
import type { Command, CommandSpec } from "./command.ts";
import { operationCommand } from "./operation_command.ts";

export interface RoutedSpec extends CommandSpec {
  source: { operation: string } | { module: string };
}

const byName = new Map<string, RoutedSpec>();
function add({ run: _run, ...spec }: Command, source: RoutedSpec["source"]): void {
  byName.set(spec.name, { ...spec, source });
}
for (const [operation, load] of Object.entries(operationModules)) {
  const command = operationCommand((await load()).default);
  add(command, { operation });
  // A command is named as its tool is, but hands used to a shell type a hyphen.
  const hyphenated = command.name.replaceAll("_", "-");
  if (hyphenated !== command.name) add({ ...command, name: hyphenated, hidden: true }, { operation });
}
for (const [module, load] of Object.entries(commandModules)) {
  for (const command of [(await load()).default].flat()) add(command, { module });
}

export const commandSpecs: RoutedSpec[] = [...byName.values()].sort((a, b) => a.name < b.name ? -1 : 1);
