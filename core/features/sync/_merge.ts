// Builds the commit that joins this machine's branch and the remote's, without touching the work tree.
import { filtersOn } from "../../base/git/filters.ts";
import type { Git } from "../../base/git/git.ts";
import { entriesAt, type TreeEntry } from "../../base/git/objects.ts";
import { conflictCopyPath } from "../../formats/merge/conflict_copy.ts";
import {
  changesBetween,
  collidingPaths,
  followRenames,
  mergeTrees,
  sameEntry,
  type Sides,
  SUBMODULE,
  type Tree,
  type TreeConflict,
} from "../../formats/merge/trees.ts";
import { CONFIG_FILE } from "../../formats/paths/layout.ts";
import { isReserved } from "../../formats/paths/reserved.ts";
import { redactName } from "../../formats/secrets/mod.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { makeCommit, syncMessage } from "./_commits.ts";
import { withBothHiddenLists } from "./_hidden_list.ts";
import { isUsableConfig, requireNotesRepository, requireUtf8Names } from "./_incoming.ts";
import { mergeFile } from "./_merge_file.ts";
import { findRenames, type Snapshot } from "./_renames.ts";
import type { Conflict } from "./report.ts";

export interface MergeCommits {
  /** Absent when the histories are unrelated. */
  base: string | undefined;
  /** Absent when our branch has no commit yet. */
  ours: string | undefined;
  theirs: string;
}

export interface Merge {
  commit: string;
  /** Our files before the merge. */
  ours: Tree;
  /** The entries at which the merge differs from `ours`. */
  entries: TreeEntry[];
  conflicts: Conflict[];
  warnings: string[];
}

/** The merged tree while it is being built, and what to tell the user about it. */
interface Draft {
  tree: Tree;
  conflicts: Conflict[];
  warnings: string[];
}

async function readSnapshot(git: Git, commit: string | undefined): Promise<Snapshot> {
  return { commit, tree: commit ? await entriesAt(git, commit) : new Map() };
}

/** Copies of the three trees, in which a file that one side renamed has its new name on every side. */
async function alignRenames(git: Git, { base, ours, theirs }: Sides<Snapshot>): Promise<Sides<Tree>> {
  const ourRenames = await findRenames(git, base, ours, theirs);
  const theirRenames = await findRenames(git, base, theirs, ours);
  const trees = { base: new Map(base.tree), ours: new Map(ours.tree), theirs: new Map(theirs.tree) };
  followRenames(trees, ourRenames, theirRenames);
  return trees;
}

function addConflictCopy(brain: Brain, draft: Draft, entry: TreeEntry): void {
  const copy = conflictCopyPath(entry.path, brain.host.machine, brain.now(), (path) => draft.tree.has(path));
  draft.tree.set(copy, { ...entry, path: copy });
  draft.conflicts.push({ path: entry.path, copy });
}

/** On a conflict, the remote's version keeps the path and ours becomes a conflict copy. */
async function mergeContestedFile(brain: Brain, draft: Draft, file: TreeConflict): Promise<void> {
  const merged = await mergeFile(brain, file);
  if (merged) {
    draft.tree.set(file.path, merged);
  } else if (file.ours.mode === SUBMODULE) {
    draft.warnings.push(`Both sides moved the submodule ${file.path}. It now names the remote's commit.`);
  } else {
    addConflictCopy(brain, draft, file.ours);
    if (file.path === CONFIG_FILE) draft.tree.set(CONFIG_FILE, await withBothHiddenLists(brain.git, file));
  }
}

/** Merges the files that both sides changed. Our settings stay when the remote's, or the merged ones, are unusable. */
async function mergeContestedFiles(
  brain: Brain,
  draft: Draft,
  contested: TreeConflict[],
  { base, ours, theirs }: Sides<Snapshot>,
): Promise<void> {
  const ourConfig = ours.tree.get(CONFIG_FILE);
  const theirConfig = theirs.tree.get(CONFIG_FILE);
  const wouldBreakConfig = async (entry: TreeEntry | undefined): Promise<boolean> =>
    ourConfig !== undefined && !sameEntry(entry, ourConfig) && !await isUsableConfig(brain.git, entry);
  const theyChangedConfig = theirConfig !== undefined && !sameEntry(base.tree.get(CONFIG_FILE), theirConfig);
  const theyBrokeConfig = theyChangedConfig && await wouldBreakConfig(theirConfig);

  for (const file of contested) {
    if (isReserved(file.path) || (file.path === CONFIG_FILE && theyBrokeConfig)) continue;
    await mergeContestedFile(brain, draft, file);
  }

  const isConfigBroken = theyBrokeConfig || await wouldBreakConfig(draft.tree.get(CONFIG_FILE));
  if (ourConfig && isConfigBroken) {
    draft.tree.set(CONFIG_FILE, ourConfig);
    draft.warnings.push(
      `The remote's ${CONFIG_FILE} is broken or missing, so this machine's was kept. History has the other.`,
    );
  }
}

function removeReservedPaths(draft: Draft): void {
  for (const path of [...draft.tree.keys()].filter(isReserved)) {
    draft.tree.delete(path);
    draft.warnings.push(`${redactName(path)} is git's or one machine's own, so it was taken out of the brain's files.`);
  }
}

/** A file cannot share its name with a folder, nor with another file that is spelled differently only in case. */
function renameCollidingFiles(brain: Brain, draft: Draft, trees: Sides<Tree>, ignoresCase: boolean): void {
  for (const path of collidingPaths(draft.tree, trees, ignoresCase)) {
    addConflictCopy(brain, draft, draft.tree.get(path)!);
    draft.tree.delete(path);
  }
}

async function mergeMessage(brain: Brain, conflicts: Conflict[], fileCount: number): Promise<string> {
  const filters = await filtersOn(brain.git, conflicts.map(({ path }) => path));
  const conflictLines = conflicts.map(({ path, copy }) =>
    filters.has(path) ? "conflict in a filtered file" : `conflict in ${path}: see ${copy}`
  );
  return syncMessage(brain, "merge", ["merge the remote's changes", ...conflictLines], fileCount);
}

export async function mergeCommits(brain: Brain, commits: MergeCommits, ignoresCase: boolean): Promise<Merge> {
  const { git } = brain;
  const [base, ours, theirs] = await Promise.all([
    readSnapshot(git, commits.base),
    readSnapshot(git, commits.ours),
    readSnapshot(git, commits.theirs),
  ]);
  if (!commits.base) requireNotesRepository(theirs.tree);
  await requireUtf8Names(git, commits.theirs, changesBetween(base.tree, theirs.tree));

  const trees = await alignRenames(git, { base, ours, theirs });
  const { merged, contested } = mergeTrees(trees);
  const draft: Draft = { tree: merged, conflicts: [], warnings: [] };
  await mergeContestedFiles(brain, draft, contested, { base, ours, theirs });
  removeReservedPaths(draft);
  renameCollidingFiles(brain, draft, trees, ignoresCase);

  const entries = changesBetween(ours.tree, draft.tree);
  const message = await mergeMessage(brain, draft.conflicts, entries.length);
  let commit = commits.theirs;
  if (commits.ours && commits.ours !== commits.base) {
    commit = await makeCommit(brain, [commits.ours, commits.theirs], entries, message);
  } else {
    // A fast-forward needs a commit only when something of the remote's had to be corrected.
    const corrections = changesBetween(theirs.tree, draft.tree);
    if (corrections.length > 0) commit = await makeCommit(brain, [commits.theirs], corrections, message);
  }
  return { commit, ours: ours.tree, entries, conflicts: draft.conflicts, warnings: draft.warnings };
}
