import type { Git } from "./git.ts";
import type { TreeEntry } from "./objects.ts";

/** A path at which HEAD, git's index and the work tree do not all agree. */
export interface Difference {
  path: string;
  committed?: TreeEntry;
  staged?: TreeEntry;
  untracked?: boolean;
}

/** One `git status`. `ahead` and `behind` are as of the last fetch: nothing here touches the network. */
export interface WorkTree {
  head?: string;
  branch?: string;
  ahead?: number;
  behind?: number;
  differences: Difference[];
  /** Paths that git left with conflict markers. */
  unmerged: string[];
}

const STATUS = "status --porcelain=v2 -z --branch --untracked-files=all --no-renames --ignore-submodules=dirty".split(
  " ",
);

export async function readWorkTree(git: Git): Promise<WorkTree> {
  const headers = new Map<string, string>();
  const differences = new Map<string, Difference>();
  const unmerged: string[] = [];
  for (const record of await git.records(STATUS)) {
    const fields = record.split(" ");
    const rest = (from: number): string => fields.slice(from).join(" ");
    if (fields[0] === "#") headers.set(fields[1], rest(2));
    if (fields[0] === "u") unmerged.push(rest(10));
    if (fields[0] === "?") differences.set(rest(1), { ...differences.get(rest(1)), path: rest(1), untracked: true });
    if (fields[0] !== "1") continue;
    const path = rest(8);
    const [committed, staged] = [3, 4].map((at) =>
      Number(fields[at]) ? { path, mode: fields[at], blob: fields[at + 3] } : undefined
    );
    // `git add --intent-to-add` stages nothing.
    differences.set(path, { path, committed, staged, untracked: fields[1] === ".A" });
  }
  const [ahead, behind] = headers.get("branch.ab")?.split(" ").map((count) => Math.abs(Number(count))) ?? [];
  const [head, branch] = [headers.get("branch.oid"), headers.get("branch.head")]
    .map((value) => /^\((initial|detached)\)$/.test(value ?? "") ? undefined : value);
  return { head, branch, ahead, behind, differences: [...differences.values()], unmerged };
}

export async function countCommits(git: Git, tip: string, without: string | undefined): Promise<number> {
  return Number(await git.text(["rev-list", "--count", tip, ...without ? [`^${without}`] : [], "--"]));
}
