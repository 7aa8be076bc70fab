import type { Git } from "./git.ts";
import { pathspecsFor } from "./objects.ts";

/** How the user told git to leave a file out. Under the last two it is tracked, but its edits stay on this machine. */
export type Exclusion = "ignored" | "skip-worktree" | "assume-unchanged";

/** Those of `paths` that an ignore rule matches, tracked or not. */
async function matchingIgnoreRules(git: Git, paths: string[]): Promise<string[]> {
  // Without --no-index, one path inside a submodule would fail the whole command.
  const matches = await git.maybe(["check-ignore", "--no-index", "-z", "--stdin"], {
    input: paths.map((path) => `./${path}\0`).join(""),
    env: { GIT_LITERAL_PATHSPECS: "0" },
  });
  return matches ? matches.split("\0").slice(0, -1).map((path) => path.slice("./".length)) : [];
}

/** The letter that `git ls-files -v` gives each of these paths that is tracked, by its composed form. */
async function indexFlags(git: Git, paths: string[]): Promise<Map<string, string>> {
  const spellings = new Set(paths.flatMap((path) => [path, path.normalize()]));
  const records = await git.records(["ls-files", "-v", "-z", "--", ...pathspecsFor([...spellings])]);
  return new Map(records.map((record) => [record.slice(2).normalize(), record[0]]));
}

/** Those of `paths` whose content the user keeps out of git, whichever way they told it. */
export async function keptOutOfGit(git: Git, paths: string[]): Promise<Map<string, Exclusion>> {
  const excluded = new Map<string, Exclusion>();
  if (paths.length === 0) return excluded;
  const [matching, flags] = await Promise.all([matchingIgnoreRules(git, paths), indexFlags(git, paths)]);
  const matched = new Set(matching);
  for (const path of paths) {
    const flag = flags.get(path.normalize());
    // A tracked file is not ignored, whatever pattern it matches.
    if (flag === undefined && matched.has(path)) excluded.set(path, "ignored");
    else if (flag?.toUpperCase() === "S") excluded.set(path, "skip-worktree");
    else if (flag === "h") excluded.set(path, "assume-unchanged");
  }
  return excluded;
}

export async function ignoredAmong(git: Git, paths: string[]): Promise<Set<string>> {
  const excluded = await keptOutOfGit(git, paths);
  return new Set(excluded.keys());
}
