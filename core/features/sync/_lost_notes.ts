// Tells the loss of most notes, as after a failed mount, from everyday deletions.
import type { Git } from "../../base/git/git.ts";
import { entriesAt, readBlobs, type TreeEntry } from "../../base/git/objects.ts";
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
const SPACE = 0x20;

function notesIn(tree: Tree, config: BrainConfig): TreeEntry[] {
  const ours = [...generatedPaths(config), ...config.scaffold];
  return [...tree.values()].filter(({ path }) => {
    const isHidden = /(^|\/)\./.test(path);
    if (!isMarkdown(path) || isHidden || ours.includes(path) || conflictOf(path)) return false;
    return config.noteDirs.some((folder) => isInFolder(path, folder));
  });
}

/** One whose name or content a new note has was moved. */
function deletedAmong(notes: TreeEntry[], before: Tree, after: Tree): TreeEntry[] {
  const added = [...after.values()].filter(({ path }) => !before.has(path) && !/(^|\/)\./.test(path));
  const addedBlobs = new Set(added.map(({ blob }) => blob));
  const addedByName = Map.groupBy(added, ({ path }) => baseName(path));
  const deleted: TreeEntry[] = [];
  for (const note of notes) {
    if (after.has(note.path) || addedBlobs.has(note.blob)) continue;
    if (!addedByName.get(baseName(note.path))?.pop()) deleted.push(note);
  }
  return deleted;
}

/** The new versions of those whose content changed. */
function editedAmong(notes: TreeEntry[], after: Tree): TreeEntry[] {
  return notes.flatMap(({ path, blob }) => {
    const now = after.get(path);
    return now && now.blob !== blob ? [now] : [];
  });
}

/** Those that hold only white space, or the zeros that a crash leaves. */
async function blankAmong(git: Git, notes: TreeEntry[]): Promise<TreeEntry[]> {
  const contents = await readBlobs(git, notes.flatMap(({ blob }) => blob ?? []));
  return notes.filter(({ blob }) => blob && contents.get(blob)?.every((byte) => byte <= SPACE));
}

function isMost(count: number, total: number): boolean {
  return count > A_FEW && count > total / 2;
}

/** Throws when most of the notes of the commit `from` are gone in the commit `to`. */
export async function requireNotesKept({ git, config }: Brain, from: string, to: string): Promise<void> {
  const changed = await git.records(["diff-tree", "-r", "-z", "--name-only", "--diff-filter=DM", from, to]);
  if (changed.length <= A_FEW) return;
  const [before, after] = await Promise.all([entriesAt(git, from), entriesAt(git, to)]);
  const notes = notesIn(before, config);
  const deleted = deletedAmong(notes, before, after);
  const edited = editedAmong(notes, after);
  // An everyday sync stops here, and reads no note.
  if (!isMost(deleted.length + edited.length, notes.length)) return;
  const lost = [...deleted, ...await blankAmong(git, edited)].map(({ path }) => path);
  if (!isMost(lost.length, notes.length)) return;
  const examples = someOf(lost, (path) => redactName(path));
  throw new Problem(
    "human_only",
    `${lost.length} of ${notes.length} notes are gone or empty: ${examples}. Nothing was pushed.`,
    `If that is a mishap, put them back: the commit ${from.slice(0, 8)} has them all. ` +
      "If it is meant, the user can run `cabecao sync --allow-deletions` at a terminal.",
    { blocked_by: "deletions" },
  );
}
