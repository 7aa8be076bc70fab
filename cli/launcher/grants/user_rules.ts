import { USER_RULES_FOLDER } from "../../../core/formats/rules/files.ts";
import { ACCEPTED_FILE } from "../../../core/formats/secrets/accepted.ts";
import type { Launch } from "../launch.ts";
import ruleRoots from "../services/rule_roots.ts";

/** The folder of the user's own rules that applies to this command. */
export default function userRules(launch: Launch): string[] {
  const root = ruleRoots.rulesRoot(launch);
  return [`${root}/${USER_RULES_FOLDER}`, `${root}/${ACCEPTED_FILE}`];
}
