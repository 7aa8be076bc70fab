import { operationModules } from "../core/operations/runner/registry.ts";
import { commandModules } from "./_command_modules.ts";
import type { Command } from "./command.ts";

/** The name of a file in `core/operations/`, or of one in `cli/commands/`. */
export type CommandSource = { operation: string } | { module: string };

export async function loadCommands(source: CommandSource): Promise<Command[]> {
  if ("operation" in source) {
    // Loaded here, since it brings zod, which a command of its own may not need.
    const { operationCommand } = await import("./operation_command.ts");
    const { default: operation } = await operationModules[source.operation]();
    return [operationCommand(operation)];
  }
  const { default: exported } = await commandModules[source.module]();
  return Array.isArray(exported) ? exported : [exported];
}
