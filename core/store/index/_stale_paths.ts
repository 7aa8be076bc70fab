// Finds the files whose rows may be out of date, by comparing their stats with those that the index holds.
import type { Database } from "./_database.ts";
import { rangeUnder } from "./_paths.ts";
import { type FolderListing, scanDirectories } from "./directory_scan.ts";

/** Paths whose rows may be out of date, each with whether a folder listing has just shown it under this spelling. */
export type StalePaths = Map<string, boolean>;

/** Keeps the sum of a folder's hashes within what a number holds exactly. */
const SUM_MODULUS = 2 ** 41;
const ALL_FILES = "(SELECT folder, name, stamp FROM files UNION ALL SELECT folder, name, stamp FROM hidden_files)";

/**
 * Adds to `stalePaths` whatever differs between the disk and the index under `top` (empty, or ending in a slash). Scans
 * the disk unless `listings` has the result of a scan. Yields where a caller may pause.
 */
export function* findStalePaths(
  database: Database,
  root: string,
  top: string,
  stalePaths: StalePaths,
  listings?: FolderListing[],
): Generator<void> {
  const storedSums = hashSumsByFolder(database, top);
  for (const listing of listings ?? scanDirectories(root, top, (folder) => storedSums.has(folder))) {
    if (!listing) {
      yield;
      continue;
    }
    const { folder, readable, statHashes } = listing;
    if (!readable && folder) stalePaths.set(folder.slice(0, -1), false);
    const sum = statHashes.reduce((total, hash) => (total + hash) % SUM_MODULUS, 0);
    if (sum !== storedSums.get(folder)) compareFolder(database, listing, stalePaths);
    storedSums.delete(folder);
  }
  // The folders that are left are no longer on the disk.
  for (const folder of storedSums.keys()) compareFolder(database, { folder, names: [], statHashes: [] }, stalePaths);
}

function hashSumsByFolder(database: Database, top: string): Map<string, number> {
  const sums = new Map<string, number>();
  // A table at a time, so that each is summed in the order in which it is stored.
  for (const table of ["files", "hidden_files"]) {
    const sql = `SELECT json_group_array(json_array(folder, total)) FROM (
      SELECT folder, sum(stamp) % ${SUM_MODULUS} AS total FROM ${table} WHERE folder >= ? AND folder < ? GROUP BY folder
    )`;
    for (const [folder, total] of database.json<[string, number][]>(sql, ...rangeUnder(top))) {
      sums.set(folder, ((sums.get(folder) ?? 0) + total) % SUM_MODULUS);
    }
  }
  return sums;
}

export function compareFolder(
  database: Database,
  listing: Omit<FolderListing, "readable">,
  stalePaths: StalePaths,
): void {
  const { folder, names, statHashes } = listing;
  const sql = `SELECT json_group_array(json_array(name, stamp)) FROM ${ALL_FILES} WHERE folder = ?`;
  const stored = new Map(database.json<[string, number][]>(sql, folder));
  names.forEach((name, at) => {
    if (stored.get(name) !== statHashes[at]) stalePaths.set(folder + name, true);
    stored.delete(name);
  });
  for (const name of stored.keys()) stalePaths.set(folder + name, false);
}

/** Adds all that the index holds under a folder that is gone. */
export function addIndexedPathsUnder(database: Database, top: string, stalePaths: StalePaths): void {
  const sql = `SELECT json_group_array(folder || name) FROM ${ALL_FILES} WHERE folder >= ? AND folder < ?`;
  for (const path of database.json<string[]>(sql, ...rangeUnder(top))) stalePaths.set(path, false);
}

/** A conflict copy is hidden as soon as its note is, though the copy itself has not changed. */
export function addConflictCopies(database: Database, stalePaths: StalePaths): void {
  const sql = "SELECT json_group_array(path) FROM files WHERE conflict";
  for (const path of database.json<string[]>(sql)) stalePaths.getOrInsert(path, false);
}
