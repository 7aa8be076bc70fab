import { USER_RULES_FOLDER } from "../../../core/formats/rules/files.ts";
import type { Launch } from "../launch.ts";
import ruleRoots from "../services/rule_roots.ts";

export default function userRules(launch: Launch): string[] {
  return [`${ruleRoots.rulesRoot(launch)}/${USER_RULES_FOLDER}`];
}
