import { type Modules, modulesIn } from "../../base/modules_in.ts";
import type { Recovery } from "./recover.ts";

export const recoveries: Modules<Recovery> = modulesIn(new URL("./kinds/", import.meta.url));
