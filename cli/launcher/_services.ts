import { type Modules, modulesIn } from "../../core/base/modules_in.ts";
import type { Launch } from "./launch.ts";

/** Each file checks itself against its part of `LauncherServices`. */
type AnyService = Record<string, (launch: Launch, ...args: unknown[]) => unknown>;

export const serviceModules: Modules<AnyService> = modulesIn(new URL("./services/", import.meta.url));
