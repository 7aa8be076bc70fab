// What a sync does not commit, though git would.
import { statOf } from "../../base/files.ts";
import { Git } from "../../base/git/git.ts";
import { markedInIndex } from "../../base/git/ignored.ts";
import { readWorkTree, type WorkTree } from "../../base/git/state.ts";
import { someOf } from "../../base/style.ts";
import { tooLargeAmong } from "../../change/policy/large_files.ts";
import { editorFileMatcher } from "../../formats/paths/editor_files.ts";
import { redactName } from "../../formats/secrets/mod.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { REPLACEMENT_CHARACTER } from "./_commits.ts";

/** Why each of these files cannot be committed, for those that cannot. A reason reads on from the file's name. */
export async function reasonsToLeaveOut(brain: Brain, paths: string[]): Promise<Map<string, string>> {
  const reasons = await tooLargeAmong(brain, paths);
  for (const path of paths) {
    const isMisread = path.includes(REPLACEMENT_CHARACTER) && !statOf(`${brain.root}/${path}`);
    if (path.endsWith("/")) reasons.set(path, "is a git repository of its own");
    else if (isMisread) reasons.set(path, "has a name that is not UTF-8");
  }
  // Git lists a marked file only for a change that was staged. What the disk holds beyond that must stay here.
  for (const [path, mark] of await markedInIndex(brain.git, paths)) reasons.set(path, `is marked ${mark} in git`);
  return reasons;
}

export function leftOutWarning(path: string, reason: string): string {
  return `${redactName(path)} ${reason}, so it is not synced.`;
}

/** The files that a merge of the commit would write. */
async function incomingPaths(git: Git, theirs: string): Promise<string[]> {
  const base = await git.maybe(["merge-base", "HEAD", theirs]);
  if (base === undefined) return await git.records(["ls-tree", "-r", "-z", "--name-only", theirs]);
  return await git.records(["diff-tree", "-r", "-z", "--name-only", "--diff-filter=AM", base, theirs]);
}

/**
 * The work tree without the editors' files that git does not track. One that the commit `theirs` brings counts as
 * tracked, since the merge could not be applied over it.
 */
export async function readChanges(git: Git, theirs?: string): Promise<WorkTree> {
  const tree = await readWorkTree(git);
  const untracked = tree.differences.filter((difference) => difference.untracked).map(({ path }) => path);
  if (untracked.length === 0) return tree;
  const editorFiles = new Set(untracked.filter(editorFileMatcher()));
  if (theirs && editorFiles.size > 0) {
    for (const path of await incomingPaths(git, theirs)) editorFiles.delete(path);
  }
  const differences = tree.differences.flatMap((difference) => {
    if (!editorFiles.has(difference.path)) return [difference];
    // After `git rm --cached`, it is the removal that is committed.
    return difference.committed ? [{ ...difference, untracked: false }] : [];
  });
  return { ...tree, differences };
}

/** A submodule is a repository of its own, whose edits only git can commit and push there. */
export async function submoduleWarnings({ root, host }: Brain, tree: WorkTree): Promise<string[]> {
  const warnings = tree.movedSubmodules.map((path) =>
    `The submodule ${path} is at another commit, which is synced only once you \`git add\` it.`
  );
  for (const path of tree.changedSubmodules) {
    const { differences } = await readChanges(new Git(`${root}/${path}`, host));
    const edited = differences.map((difference) => redactName(`${path}/${difference.path}`));
    if (edited.length === 0) continue;
    warnings.push(`Edits inside the submodule ${path} are not synced: ${someOf(edited)}. Commit and push them there.`);
  }
  return warnings;
}
