import { USER_RULES_FOLDER } from "../../../core/rules/files.ts";
import type { Launch } from "../launch.ts";
import type { Access } from "../profile.ts";
import ruleRoots from "../services/rule_roots.ts";

/** What `scan` was asked to read and the rules for it, and git when it was asked for history. */
export default function scanTargets(launch: Launch, access: Access): string[] {
  if (access === "run") return launch.args.history && launch.host.git ? [launch.host.git] : [];
  return ruleRoots.scanTargets(launch).flatMap(({ path, root }) => [path, `${root}/${USER_RULES_FOLDER}`]);
}
