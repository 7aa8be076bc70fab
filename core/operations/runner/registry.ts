import { type Modules, modulesIn } from "../../base/modules_in.ts";
import type { Operation } from "./define.ts";

/** Every file directly in core/operations/, by name. Each is loaded when first asked for. */
export const operationModules: Modules<Operation> = modulesIn(new URL("../", import.meta.url));
