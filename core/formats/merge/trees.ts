// Deciding a merge of two commits from their listings alone. Nothing here reads a file.
import { parentOf } from "../../base/files.ts";
import type { TreeEntry } from "../../base/git/objects.ts";
import { foldName } from "../notes/mod.ts";

export type Tree = Map<string, TreeEntry>;
export type Sides<Value> = Record<"base" | "ours" | "theirs", Value>;
export type Renames = Map<string, string>;

/** A path that both sides changed, each in its own way. */
export interface Contested {
  path: string;
  base?: TreeEntry;
  ours: TreeEntry;
  theirs: TreeEntry;
}

export const SUBMODULE = "160000";
export const isFile = (entry: TreeEntry | undefined): boolean => entry?.mode.startsWith("100") ?? false;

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
  for (const [renames, other] of [[ourRenames, theirs], [theirRenames, ours]] as const) {
    for (const [from, to] of renames) {
      const both = ourRenames.get(from) === theirRenames.get(from);
      if (!base.has(from) || (!both && (!other.has(from) || other.has(to)))) continue;
      move(base, from, to);
      if (!both) move(other, from, to);
    }
  }
}

/** Takes each path from the side that changed it. An edit beats a delete. A contested path has their entry for now. */
export function mergeTrees(trees: Sides<Tree>): { merged: Tree; contested: Contested[] } {
  const merged: Tree = new Map();
  const contested: Contested[] = [];
  for (const path of new Set([...trees.ours.keys(), ...trees.theirs.keys()])) {
    const [base, ours, theirs] = [trees.base, trees.ours, trees.theirs].map((tree) => tree.get(path));
    const taken = sameEntry(base, theirs) ? ours : sameEntry(base, ours) ? theirs : theirs ?? ours;
    if (taken) merged.set(path, taken);
    if (ours && theirs && !sameEntry(ours, theirs) && !sameEntry(base, ours) && !sameEntry(base, theirs)) {
      contested.push({ path, base, ours, theirs });
    }
  }
  return { merged, contested };
}

/**
 * Files that cannot stay where the merge put them: one whose name the other side gave to a folder, and one whose name
 * differs only in case from a file of the other side's. Where the disk ignores case, any such pair counts.
 */
export function misplaced(merged: Tree, { ours, theirs }: Sides<Tree>, ignoresCase: boolean): string[] {
  const folders = new Set<string>();
  for (const path of merged.keys()) for (let at = parentOf(path); at; at = parentOf(at)) folders.add(at);
  const twins = Map.groupBy(merged.keys(), foldName).values().filter((paths) => paths.length > 1).flatMap((paths) => {
    const knewBoth = (tree: Tree): boolean => paths.every((path) => tree.has(path));
    if (knewBoth(ours) || (knewBoth(theirs) && !ignoresCase)) return [];
    const kept = paths.find((path) => theirs.has(path));
    return paths.filter((path) => path !== kept);
  });
  return [...new Set([...merged.keys().filter((path) => folders.has(path)), ...twins])];
}
