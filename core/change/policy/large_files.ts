// Files too large to commit. One such file in a commit would stop every later push.
import { statOf } from "../../base/files.ts";
import { filtersOn, isFilterSetUp, LFS } from "../../base/git/filters.ts";
import { isMapping } from "../../base/json.ts";
import { Problem } from "../../base/problem.ts";
import { CONFIG_FILE } from "../../formats/paths/layout.ts";
import type { Brain } from "../../store/brain/brain.ts";

/** The usual hosts refuse a push that holds a larger file. */
const DEFAULT_MAX_FILE_MB = 100;

function maxFileMb(brain: Brain): number {
  // `init` asks before there are any settings.
  const section = statOf(`${brain.root}/${CONFIG_FILE}`) ? brain.config.sync : undefined;
  const limit = (isMapping(section) ? section.maxFileMB : undefined) ?? DEFAULT_MAX_FILE_MB;
  if (typeof limit === "number" && limit > 0) return limit;
  throw new Problem("invalid_config", `sync.maxFileMB in ${CONFIG_FILE} must be a number above 0.`, "Correct it.");
}

/** Those of these files that are too large, each with a reason that reads on from its name. */
export async function tooLargeAmong(brain: Brain, paths: string[]): Promise<Map<string, string>> {
  const { root, git } = brain;
  const limit = maxFileMb(brain);
  const large = paths.filter((path) => (statOf(`${root}/${path}`)?.size ?? 0) > limit * 2 ** 20);
  const filters = await filtersOn(git, large);
  const hasLfs = filters.size > 0 && await isFilterSetUp(git, LFS);
  const reason = `is over ${limit} MB (sync.maxFileMB in ${CONFIG_FILE}) and not under Git LFS`;
  return new Map(large.filter((path) => !hasLfs || filters.get(path) !== LFS).map((path) => [path, reason]));
}
