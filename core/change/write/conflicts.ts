// Keeps git's conflict markers out of commits.
import { smudged } from "../../base/git/filters.ts";
import type { Git } from "../../base/git/git.ts";
import { pathspecsFor, type TreeEntry } from "../../base/git/objects.ts";
import { countConflicts, unresolvedConflict } from "../../formats/merge/markers.ts";

/** Committing such a file would also make git forget that it is unmerged. */
export async function refuseUnmerged(git: Git, paths: string[]): Promise<void> {
  const records = await git.records(["ls-files", "--unmerged", "-z", "--", ...pathspecsFor(paths)]);
  const unmerged = new Set(records.map((record) => record.slice(record.indexOf("\t") + 1).normalize()));
  const path = paths.find((path) => unmerged.has(path.normalize()));
  if (path !== undefined) throw unresolvedConflict(path);
}

/** After `git add` or `git reset`, only the text shows a conflict. One that was committed already is the user's affair. */
export async function refuseNewMarkers(git: Git, committed: TreeEntry, bytes: Uint8Array | undefined): Promise<void> {
  const { path, blob } = committed;
  const count = countConflicts(path, bytes);
  if (count === 0 || blob === undefined) return;
  if (count > countConflicts(path, await smudged(git, { blob, path }))) throw unresolvedConflict(path);
}
