import { type Modules, modulesIn } from "./base/modules_in.ts";
import type { Operation } from "./operations/_define.ts";

export const operationModules: Modules<Operation> = modulesIn(new URL("./operations/", import.meta.url));
