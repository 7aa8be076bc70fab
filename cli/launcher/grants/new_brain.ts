import { gitDirsOf } from "../../../core/base/git/git_dir.ts";
import type { Launch } from "../launch.ts";
import { requireLocal } from "../os_paths.ts";
import init from "../services/init.ts";

/** The folder that `init` was given, from the first one that it has to make. */
export default function newBrain(launch: Launch): string[] {
  const { dir, firstMissing } = init.target(launch);
  requireLocal(dir);
  return firstMissing ? [firstMissing] : [dir, ...Object.values(gitDirsOf(dir))];
}
