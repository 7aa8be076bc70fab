import { isMarkdown } from "../notes/mod.ts";
import type { Database } from "./_database.ts";
import type { IndexScope } from "./types.ts";

/** Paths whose rows may be out of date, each with whether a folder listing has just shown it under this spelling. */
export type Suspects = Map<string, boolean>;

/** Stand in for the state of entries whose content is never read. */
export const MARKS = { attachment: 1, link: 2, special: 3, folder: 4 } as const;
/** The stamp of a note that must be read again, whatever the disk says. */
export const UNSETTLED = 2 ** 40 + 1;

const STAMP_RANGE = 2 ** 41;
const FILES_BETWEEN_PAUSES = 5_000;

/**
 * A 40-bit hash of an entry's name and state. The change time and the inode show an edit that kept the size and put
 * the modification time back. Stamps are numbers so that one sum tells whether a whole folder is as it was.
 */
export function stampOf(name: string, state: Deno.FileInfo | number): number {
  let hash = 0;
  for (let at = 0; at < name.length; at++) hash = mix(hash, name.charCodeAt(at));
  if (typeof state === "number") return (mix(hash, state) >>> 0) + 1;
  const high = mix(mix(hash, state.size), state.ctime?.getTime() ?? 0);
  return (mix(mix(high, state.mtime?.getTime() ?? 0), state.ino ?? 0) >>> 0) + (high >>> 24) * 2 ** 32 + 1;
}

function mix(hash: number, value: number): number {
  hash = Math.imul(hash ^ value, 0x9e3779b1);
  return hash ^ hash >>> 15;
}

export function isNotePath(path: string, scope: IndexScope): boolean {
  return isMarkdown(path) && !scope.generated.includes(path) &&
    scope.noteDirs.some((folder) => folder === "." || path.startsWith(`${folder}/`));
}

export function lstat(path: string): Deno.FileInfo | undefined {
  try {
    return Deno.lstatSync(path);
  } catch {
    return undefined;
  }
}

export function listFolder(path: string): Deno.DirEntry[] | undefined {
  try {
    return [...Deno.readDirSync(path)];
  } catch {
    return undefined;
  }
}

/** The bounds between which every path under `folder/` sorts. */
export function rangeUnder(prefix: string): [string, string] {
  return [prefix, prefix ? `${prefix.slice(0, -1)}0` : "\u{10ffff}"];
}

/** Compares the disk under `top` (empty, or ending in a slash) with the index. Yields where a caller may pause. */
export function* scan(
  database: Database,
  root: string,
  scope: IndexScope,
  top: string,
  suspects: Suspects,
): Generator<void> {
  const sums = new Map(database.json<[string, number][]>(
    `SELECT json_group_array(json_array(folder, stamps))
      FROM (SELECT folder, sum(stamp) % ${STAMP_RANGE} AS stamps FROM files WHERE folder >= ? AND folder < ? GROUP BY folder)`,
    ...rangeUnder(top),
  ));
  const pending = [top];
  let seen = 0;
  for (let folder = pending.pop(); folder !== undefined; folder = pending.pop()) {
    const entries = listFolder(`${root}/${folder}`);
    if (!entries && folder) suspects.set(folder.slice(0, -1), false);
    const [names, stamps]: [string[], number[]] = [[], []];
    for (const entry of entries ?? []) {
      if (entry.name.startsWith(".")) continue;
      if (entry.isDirectory) pending.push(`${folder}${entry.name}/`);
      else {
        names.push(entry.name);
        stamps.push(sums.has(folder) ? currentStamp(entry, root, folder + entry.name, scope) : NaN);
        if (++seen % FILES_BETWEEN_PAUSES === 0) yield;
      }
    }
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

/** NaN, which equals nothing, for a file that has just gone. */
function currentStamp(entry: Deno.DirEntry, root: string, path: string, scope: IndexScope): number {
  if (!entry.isFile) return stampOf(entry.name, entry.isSymlink ? MARKS.link : MARKS.special);
  const state = isNotePath(path, scope) ? lstat(`${root}/${path}`) : MARKS.attachment;
  return state ? stampOf(entry.name, state) : NaN;
}
