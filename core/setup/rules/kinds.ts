import { type Modules, modulesIn } from "../../base/modules_in.ts";
import type { RuleKind } from "../../formats/rules/kind.ts";

export const ruleKinds: Modules<RuleKind> = modulesIn(new URL("./kinds/", import.meta.url));
