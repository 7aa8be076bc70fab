// Tells the loss of most notes, as after a failed mount, from everyday deletions.
import { blobMatches, entriesAt, type TreeEntry } from "../../base/git/objects.ts";
import { Problem } from "../../base/problem.ts";
import { someOf } from "../../base/style.ts";
import { type BrainConfig, generatedPaths } from "../../formats/config/brain_config.ts";
import type { Tree } from "../../formats/merge/trees.ts";
import { baseName, conflictOf, isMarkdown } from "../../formats/notes/mod.ts";
import { isInFolder } from "../../formats/paths/layout.ts";
import { redactName } from "../../formats/secrets/mod.ts";
import type { Brain } from "../../store/brain/brain.ts";

/** So many deletions go through however small the brain is. */
export const A_FEW = 4;

function notesIn(tree: Tree, config: BrainConfig): TreeEntry[] {
  const ours = [...generatedPaths(config), ...config.scaffold];
  return [...tree.values()].filter(({ path }) => {
    const isHidden = /(^|\/)\./.test(path);
    if (!isMarkdown(path) || isHidden || ours.includes(path) || conflictOf(path)) return false;
    return config.noteDirs.some((folder) => isInFolder(path, folder));
  });
}

/** Those that were deleted or emptied. One whose name or content a new note has was moved. */
async function lostAmong(notes: TreeEntry[], before: Tree, after: Tree): Promise<string[]> {
  const added = [...after.values()].filter(({ path }) => !before.has(path) && !/(^|\/)\./.test(path));
  const addedBlobs = new Set(added.map(({ blob }) => blob));
  const addedByName = Map.groupBy(added, ({ path }) => baseName(path));
  const lost: string[] = [];
  for (const { path, blob } of notes) {
    const now = after.get(path);
    if (now) {
      if (now.blob !== blob && await blobMatches(now.blob, new Uint8Array())) lost.push(path);
    } else if (!addedBlobs.has(blob) && !addedByName.get(baseName(path))?.pop()) {
      lost.push(path);
    }
  }
  return lost;
}

/** Throws when most of the notes of the commit `from` are gone in the commit `to`. */
export async function requireNotesKept({ git, config }: Brain, from: string, to: string): Promise<void> {
  const changed = await git.records(["diff-tree", "-r", "-z", "--name-only", "--diff-filter=DM", from, to]);
  if (changed.length <= A_FEW) return;
  const [before, after] = await Promise.all([entriesAt(git, from), entriesAt(git, to)]);
  const notes = notesIn(before, config);
  const lost = await lostAmong(notes, before, after);
  if (lost.length <= A_FEW || lost.length <= notes.length / 2) return;
  const examples = someOf(lost, (path) => redactName(path));
  throw new Problem(
    "human_only",
    `${lost.length} of ${notes.length} notes are gone or empty: ${examples}. Nothing was pushed.`,
    `If that is a mishap, put them back: the commit ${from.slice(0, 8)} has them all. ` +
      "If it is meant, the user can run `cabecao sync --allow-deletions` at a terminal.",
    { blocked_by: "deletions" },
  );
}
