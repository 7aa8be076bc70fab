import type { Git } from "./git.ts";

/** Those of `paths` that an ignore rule matches, tracked or not. */
export async function matchingIgnoreRules(git: Git, paths: string[]): Promise<string[]> {
  if (paths.length === 0) return [];
  // Without --no-index, one path inside a submodule would fail the whole command.
  const matches = await git.maybe(["check-ignore", "--no-index", "-z", "--stdin"], {
    input: paths.map((path) => `./${path}\0`).join(""),
    env: { GIT_LITERAL_PATHSPECS: "0" },
  });
  return matches ? matches.split("\0").slice(0, -1).map((path) => path.slice("./".length)) : [];
}

/** Those of `paths` that the user keeps out of git. A tracked file is not among them, whatever pattern it matches. */
export async function ignoredAmong(git: Git, paths: string[]): Promise<Set<string>> {
  const matched = await matchingIgnoreRules(git, paths);
  if (matched.length === 0) return new Set();
  const trackedPaths = await git.records(["ls-files", "-z"]);
  const tracked = new Set(trackedPaths.map((path) => path.normalize()));
  return new Set(matched.filter((path) => !tracked.has(path.normalize())));
}
