import { type Modules, modulesIn } from "../core/base/modules_in.ts";
import type { Command } from "./command.ts";

export const commandModules: Modules<Command | Command[]> = modulesIn(new URL("./commands/", import.meta.url));
