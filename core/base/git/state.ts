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
  /** Submodules with uncommitted edits inside. */
  changedSubmodules: string[];
  /** Submodules at another commit than the one that is staged. */
  movedSubmodules: string[];
}

const STATUS = [
  "status",
  "--porcelain=v2",
  "-z",
  "--branch",
  "--untracked-files=all",
  "--no-renames",
  "--ignore-submodules=none",
];
/** How many fields come before the path in a record of an unmerged file. */
const UNMERGED_FIELDS = 10;

/** Git gives a side that lacks the file a mode of zero. */
function entryOf(path: string, mode: string, blob: string): TreeEntry | undefined {
  return Number(mode) === 0 ? undefined : { path, mode, blob };
}

function parseChange(fields: string[]): Difference {
  const [status, _submodule, headMode, indexMode, _workTreeMode, headBlob, indexBlob, ...pathWords] = fields;
  const path = pathWords.join(" ");
  return {
    path,
    committed: entryOf(path, headMode, headBlob),
    staged: entryOf(path, indexMode, indexBlob),
    // `git add --intent-to-add` stages nothing.
    untracked: status === ".A",
  };
}

/** Git writes a word in brackets when there is no commit yet, or no branch. */
function unlessPlaceholder(value: string | undefined): string | undefined {
  return value === "(initial)" || value === "(detached)" ? undefined : value;
}

export async function readWorkTree(git: Git): Promise<WorkTree> {
  const headers = new Map<string, string>();
  const differences = new Map<string, Difference>();
  const unmerged: string[] = [];
  const changedSubmodules: string[] = [];
  const movedSubmodules: string[] = [];
  for (const record of await git.records(STATUS)) {
    const fields = record.split(" ");
    const kind = fields[0];
    if (kind === "#") {
      headers.set(fields[1], fields.slice(2).join(" "));
    } else if (kind === "u") {
      unmerged.push(fields.slice(UNMERGED_FIELDS).join(" "));
    } else if (kind === "?") {
      const path = fields.slice(1).join(" ");
      differences.set(path, { ...differences.get(path), path, untracked: true });
    } else if (kind === "1") {
      const change = parseChange(fields.slice(1));
      const [, status, submoduleState] = fields;
      if (/^S.(M.|.U)$/.test(submoduleState)) changedSubmodules.push(change.path);
      if (submoduleState.startsWith("SC")) movedSubmodules.push(change.path);
      const differsOnlyInside = status === ".M" && submoduleState.startsWith("S.");
      if (!differsOnlyInside) differences.set(change.path, change);
    }
  }
  const [ahead, behind] = headers.get("branch.ab")?.split(" ").map((count) => Math.abs(Number(count))) ?? [];
  const head = unlessPlaceholder(headers.get("branch.oid"));
  const branch = unlessPlaceholder(headers.get("branch.head"));
  return {
    head,
    branch,
    ahead,
    behind,
    differences: [...differences.values()],
    unmerged,
    changedSubmodules,
    movedSubmodules,
  };
}

export async function countCommits(git: Git, tip: string, without: string | undefined): Promise<number> {
  const range = without ? [tip, `^${without}`] : [tip];
  return Number(await git.text(["rev-list", "--count", ...range, "--"]));
}
