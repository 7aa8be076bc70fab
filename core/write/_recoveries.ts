import { type Modules, modulesIn } from "../modules_in.ts";
import type { Recovery } from "./recover.ts";

export const recoveries: Modules<Recovery> = modulesIn(new URL("../recovery/", import.meta.url));
