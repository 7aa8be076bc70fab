import { parentOf } from "../../../core/base/files.ts";
import { USER_RULES_FOLDER } from "../../../core/formats/rules/files.ts";
import type { Launch } from "../launch.ts";
import type { Access } from "../profile.ts";
import ruleRoots from "../services/rule_roots.ts";

/** The sandbox's cost grows with the square of its entries, and a shell's `*.md` may name thousands. */
const MOST_OF_A_FOLDER = 50;

/** What `scan` was asked to read and the rules for it, and git when it was asked for history. */
export default function scanTargets(launch: Launch, access: Access): string[] {
  if (access === "run") return launch.args.history && launch.host.git ? [launch.host.git] : [];
  const targets = ruleRoots.scanTargets(launch);
  const paths = [...Map.groupBy(targets.map(({ path }) => path), parentOf)]
    .flatMap(([folder, named]) => named.length > MOST_OF_A_FOLDER ? [folder] : named);
  return [...paths, ...targets.map(({ root }) => `${root}/${USER_RULES_FOLDER}`)];
}
