// Deciding a merge of two commits from their listings alone. Nothing here reads a file.
import { parentOf } from "../../base/files.ts";
import type { TreeEntry } from "../../base/git/objects.ts";
import { foldName } from "../notes/mod.ts";

export type Tree = Map<string, TreeEntry>;
export type Sides<Value> = Record<"base" | "ours" | "theirs", Value>;
export type Renames = Map<string, string>;

/** A path that both sides changed, each in its own way. */
export interface TreeConflict {
  path: string;
  base?: TreeEntry;
  ours: TreeEntry;
  theirs: TreeEntry;
}

/** The mode of a submodule's entry. */
export const SUBMODULE = "160000";

export function isFile(entry: TreeEntry | undefined): boolean {
  return entry?.mode.startsWith("100") ?? false;
}

export function sameEntry(one: TreeEntry | undefined, other: TreeEntry | undefined): boolean {
  return one?.blob === other?.blob && one?.mode === other?.mode;
}

/** What turns one tree into another. */
export function changesBetween(from: Tree, to: Tree): TreeEntry[] {
  return [
    ...from.values().filter(({ path }) => !to.has(path)).map(({ path, mode }) => ({ path, mode })),
    ...to.values().filter((entry) => !sameEntry(entry, from.get(entry.path))),
  ];
}

function move(tree: Tree, from: string, to: string): void {
  tree.set(to, { ...tree.get(from)!, path: to });
  tree.delete(from);
}

/** Renames a file in the base and on the other side too, so that an edit there meets it under its new name. */
export function followRenames({ base, ours, theirs }: Sides<Tree>, ourRenames: Renames, theirRenames: Renames): void {
  function follow(renames: Renames, otherSide: Tree): void {
    for (const [from, to] of renames) {
      if (!base.has(from)) continue;
      const renamedOnBothSides = ourRenames.get(from) === theirRenames.get(from);
      if (renamedOnBothSides) {
        move(base, from, to);
      } else if (otherSide.has(from) && !otherSide.has(to)) {
        move(base, from, to);
        move(otherSide, from, to);
      }
    }
  }
  follow(ourRenames, theirs);
  follow(theirRenames, ours);
}

function chooseEntry({ base, ours, theirs }: Sides<TreeEntry | undefined>): TreeEntry | undefined {
  if (sameEntry(base, theirs)) return ours;
  if (sameEntry(base, ours)) return theirs;
  return theirs ?? ours;
}

/** Takes each path from the side that changed it. An edit beats a delete. A contested path has their entry for now. */
export function mergeTrees(trees: Sides<Tree>): { merged: Tree; contested: TreeConflict[] } {
  const merged: Tree = new Map();
  const contested: TreeConflict[] = [];
  for (const path of new Set([...trees.ours.keys(), ...trees.theirs.keys()])) {
    const base = trees.base.get(path);
    const ours = trees.ours.get(path);
    const theirs = trees.theirs.get(path);
    const chosen = chooseEntry({ base, ours, theirs });
    if (chosen) merged.set(path, chosen);
    if (ours && theirs && !sameEntry(ours, theirs) && !sameEntry(base, ours) && !sameEntry(base, theirs)) {
      contested.push({ path, base, ours, theirs });
    }
  }
  return { merged, contested };
}

function foldersOf(tree: Tree): Set<string> {
  const folders = new Set<string>();
  for (const path of tree.keys()) {
    for (let folder = parentOf(path); folder; folder = parentOf(folder)) folders.add(folder);
  }
  return folders;
}

/**
 * Files that cannot stay where the merge put them: one whose name the other side gave to a folder, and one whose name
 * differs only in case from a file of the other side's. Where the disk ignores case, any such pair counts.
 */
export function collidingPaths(merged: Tree, { ours, theirs }: Sides<Tree>, ignoresCase: boolean): string[] {
  const folders = foldersOf(merged);
  const found = new Set(merged.keys().filter((path) => folders.has(path)));
  for (const spellings of Map.groupBy(merged.keys(), foldName).values()) {
    if (spellings.length === 1) continue;
    const hasAll = (tree: Tree): boolean => spellings.every((path) => tree.has(path));
    if (hasAll(ours) || (hasAll(theirs) && !ignoresCase)) continue;
    const kept = spellings.find((path) => theirs.has(path));
    for (const path of spellings) {
      if (path !== kept) found.add(path);
    }
  }
  return [...found];
}
