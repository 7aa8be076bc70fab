import { type Modules, modulesIn } from "../../base/modules_in.ts";
import type { Operation } from "./define.ts";

export const operationModules: Modules<Operation> = modulesIn(new URL("../", import.meta.url));
