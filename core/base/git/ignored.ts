import type { Git } from "./git.ts";
import { pathspecsFor } from "./objects.ts";

/** How the user told git to leave a file out. Under the last two it is tracked, but its edits stay on this machine. */
export type Exclusion = "ignored" | IndexMark;
type IndexMark = "skip-worktree" | "assume-unchanged";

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

function markOf(flag: string | undefined): IndexMark | undefined {
  if (flag?.toUpperCase() === "S") return "skip-worktree";
  return flag === "h" ? "assume-unchanged" : undefined;
}

/** Those of `paths` whose edits git is told to overlook. */
export async function markedInIndex(git: Git, paths: string[]): Promise<Map<string, IndexMark>> {
  const marked = new Map<string, IndexMark>();
  if (paths.length === 0) return marked;
  const flags = await indexFlags(git, paths);
  for (const path of paths) {
    const mark = markOf(flags.get(path.normalize()));
    if (mark) marked.set(path, mark);
  }
  return marked;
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
    const mark = markOf(flag);
    if (mark) excluded.set(path, mark);
  }
  return excluded;
}

export async function ignoredAmong(git: Git, paths: string[]): Promise<Set<string>> {
  const excluded = await keptOutOfGit(git, paths);
  return new Set(excluded.keys());
}
