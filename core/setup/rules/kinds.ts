import { type Modules, modulesIn } from "../../base/modules_in.ts";
import type { RuleKind } from "../../formats/rules/kind.ts";

/** Each file in `kinds/` describes the folder of the same name in `rules/`. */
export const ruleKinds: Modules<RuleKind> = modulesIn(new URL("./kinds/", import.meta.url));
