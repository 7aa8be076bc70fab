import { folderOf, isMarkdown } from "../../formats/notes/names.ts";
import type { Database } from "./_database.ts";
import { type Listing, survey } from "./survey.ts";
import type { IndexScope } from "./types.ts";

/** Paths whose rows may be out of date, each with whether a folder listing has just shown it under this spelling. */
export type Suspects = Map<string, boolean>;

/** The stamp of a note that must be read again, whatever the disk says. */
export const UNSETTLED = 2 ** 40 + 1;

const STAMP_RANGE = 2 ** 41;

export function isNotePath(path: string, scope: IndexScope): boolean {
  return isMarkdown(path) && !scope.generated.includes(path) &&
    scope.noteDirs.some((folder) => folder === "." || path.startsWith(`${folder}/`));
}

export function splitPath(path: string): [folder: string, name: string] {
  const folder = folderOf(path);
  return [folder, path.slice(folder.length)];
}

/** The bounds between which every path under `folder/` sorts. */
export function rangeUnder(prefix: string): [string, string] {
  return [prefix, prefix ? `${prefix.slice(0, -1)}0` : "\u{10ffff}"];
}

/**
 * Compares the disk under `top` (empty, or ending in a slash) with the index, unless it has just been `surveyed`. Yields
 * where a caller may pause.
 */
export function* scan(
  database: Database,
  root: string,
  top: string,
  suspects: Suspects,
  surveyed?: Listing[],
): Generator<void> {
  const sums = new Map(database.json<[string, number][]>(
    `SELECT json_group_array(json_array(folder, stamps))
      FROM (SELECT folder, sum(stamp) % ${STAMP_RANGE} AS stamps FROM files WHERE folder >= ? AND folder < ? GROUP BY folder)`,
    ...rangeUnder(top),
  ));
  for (const listing of surveyed ?? survey(root, top, (folder) => sums.has(folder))) {
    if (!listing) {
      yield;
      continue;
    }
    const { folder, readable, names, stamps } = listing;
    if (!readable && folder) suspects.set(folder.slice(0, -1), false);
    const sum = stamps.reduce((total, stamp) => (total + stamp) % STAMP_RANGE, 0);
    if (sum !== sums.get(folder)) compare(database, folder, names, stamps, suspects);
    sums.delete(folder);
  }
  for (const folder of sums.keys()) compare(database, folder, [], [], suspects);
}

function compare(database: Database, folder: string, names: string[], stamps: number[], suspects: Suspects): void {
  const sql = "SELECT json_group_array(json_array(name, stamp)) FROM files WHERE folder = ?";
  const stored = new Map(database.json<[string, number][]>(sql, folder));
  names.forEach((name, at) => {
    if (stored.get(name) !== stamps[at]) suspects.set(folder + name, true);
    stored.delete(name);
  });
  for (const name of stored.keys()) suspects.set(folder + name, false);
}

/** Marks all that the index holds under a folder that is gone. */
export function suspectTree(database: Database, top: string, suspects: Suspects): void {
  const sql = "SELECT json_group_array(path) FROM files WHERE folder >= ? AND folder < ?";
  for (const path of database.json<string[]>(sql, ...rangeUnder(top))) suspects.set(path, false);
}
