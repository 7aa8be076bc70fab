import { type Modules, modulesIn } from "../../core/base/modules_in.ts";
import type { Grant } from "./profile.ts";

export const grantModules: Modules<Grant> = modulesIn(new URL("./grants/", import.meta.url));
