// Finds the renames that a merge must follow, so that an edit on one side reaches a file that the other side moved.
import type { Git } from "../../base/git/git.ts";
import { readBlobs } from "../../base/git/objects.ts";
import { isInstructionFile } from "../../change/policy/places.ts";
import { type Renames, sameEntry, type Tree } from "../../formats/merge/trees.ts";
import { isMarkdown, parseNote } from "../../formats/notes/mod.ts";
import { isInFolder, RAW, RULES } from "../../formats/paths/layout.ts";

/** A commit with its files. */
export interface Snapshot {
  /** Absent on a branch with no commit, and as the base of unrelated histories. The tree is then empty. */
  commit: string | undefined;
  tree: Tree;
}

type Rename = [from: string, to: string];

const LIST_RENAMES = ["diff-tree", "-r", "-z", "-M", "-l5000", "--name-status", "--diff-filter=R"];

function instructsAgents(path: string): boolean {
  return isInFolder(path, RULES) || isInstructionFile(path);
}

/** An edit does not follow a rename to where it would carry more authority than its writer had. */
function gainsAuthority(from: string, to: string): boolean {
  const becomesInstructions = instructsAgents(to) && !instructsAgents(from);
  const leavesSources = isInFolder(from, RAW) && !isInFolder(to, RAW);
  return becomesInstructions || leavesSources;
}

async function listRenames(git: Git, fromCommit: string, toCommit: string): Promise<Rename[]> {
  const fields = await git.records([...LIST_RENAMES, fromCommit, toCommit]);
  const renames: Rename[] = [];
  // Each rename is three fields: its status, the old path and the new path.
  for (let index = 0; index < fields.length; index += 3) renames.push([fields[index + 1], fields[index + 2]]);
  return renames;
}

/** Short notes share so much frontmatter that git takes one for a rename of another. Their ids tell them apart. */
async function withoutFalseRenames(git: Git, renames: Rename[], before: Tree, after: Tree): Promise<Rename[]> {
  const blobAt = (tree: Tree, path: string): string => tree.get(path)!.blob!;
  const noteRenames = renames.filter(([from]) => isMarkdown(from));
  const contents = await readBlobs(git, noteRenames.flatMap(([from, to]) => [blobAt(before, from), blobAt(after, to)]));
  const noteIdAt = (tree: Tree, path: string): string | undefined => {
    const text = new TextDecoder().decode(contents.get(blobAt(tree, path)));
    return parseNote(path, text).id;
  };
  return renames.filter(([from, to]) => {
    const oldId = noteIdAt(before, from);
    return oldId === undefined || oldId === noteIdAt(after, to);
  });
}

/** The renames from the base to one side, of files that the other side changed. */
export async function findRenames(git: Git, base: Snapshot, side: Snapshot, other: Snapshot): Promise<Renames> {
  const needsFollowing = (path: string): boolean =>
    !side.tree.has(path) && !sameEntry(base.tree.get(path), other.tree.get(path));
  if (!base.commit || !side.commit || !base.tree.keys().some(needsFollowing)) return new Map();
  const all = await listRenames(git, base.commit, side.commit);
  const candidates = all.filter(([from, to]) => needsFollowing(from) && !gainsAuthority(from, to));
  return new Map(await withoutFalseRenames(git, candidates, base.tree, side.tree));
}
