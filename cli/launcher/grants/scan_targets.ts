import { parentOf } from "../../../core/base/files.ts";
import { USER_RULES_FOLDER } from "../../../core/formats/rules/files.ts";
import { ACCEPTED_FILE } from "../../../core/formats/secrets/accepted.ts";
import type { Launch } from "../launch.ts";
import type { Access } from "../profile.ts";
import ruleRoots from "../services/rule_roots.ts";

/** The sandbox's cost grows with the square of its entries, and a shell's `*.md` may name thousands. */
const MAX_FILES_PER_FOLDER = 50;

/** What `scan` was asked to read and the rules for it, and git when it was asked for history. Only `--allow` writes. */
export default function scanTargets(launch: Launch, access: Access): string[] {
  if (access === "run") return launch.args.history && launch.host.git ? [launch.host.git] : [];
  const targets = ruleRoots.scanTargets(launch);
  const records = [...new Set(targets.map(({ root }) => `${root}/${ACCEPTED_FILE}`))];
  if (access === "write") return launch.args.allow && launch.identity.kind === "user" ? records : [];
  const byFolder = Map.groupBy(targets.map(({ path }) => path), parentOf);
  const paths = [...byFolder].flatMap(([folder, files]) => files.length > MAX_FILES_PER_FOLDER ? [folder] : files);
  return [...paths, ...records, ...targets.map(({ root }) => `${root}/${USER_RULES_FOLDER}`)];
}
