import { type Modules, modulesIn } from "../../core/base/modules_in.ts";
import type { Service } from "./worker_host.ts";

export const serviceModules: Modules<Service> = modulesIn(new URL("./services/", import.meta.url));
