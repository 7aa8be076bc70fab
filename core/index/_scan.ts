import { isMarkdown } from "../notes/mod.ts";
import type { Database } from "./_database.ts";
import type { IndexScope } from "./types.ts";

/** Paths whose rows may be out of date, each with whether a folder listing has just shown it under this spelling. */
export type Suspects = Map<string, boolean>;

/** Stamps of entries whose content is never read. */
export const STAMPS = { attachment: "a", link: "l", special: "s" } as const;

const FILES_BETWEEN_PAUSES = 5_000;

/** The change time and the inode show an edit that kept the size and put the modification time back. */
export function stampOf(info: Deno.FileInfo): string {
  return `${info.size} ${info.mtime?.getTime()} ${info.ctime?.getTime()} ${info.ino}`;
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
  const unvisited = new Set(database.json<string[]>(
    "SELECT json_group_array(DISTINCT folder) FROM files WHERE folder >= ? AND folder < ?",
    ...rangeUnder(top),
  ));
  const pending = [top];
  let seen = 0;
  for (let folder = pending.pop(); folder !== undefined; folder = pending.pop()) {
    const stamps = unvisited.delete(folder) ? storedStamps(database, folder) : new Map<string, string>();
    const entries = listFolder(`${root}/${folder}`);
    if (!entries && folder) suspects.set(folder.slice(0, -1), false);
    for (const entry of entries ?? []) {
      if (entry.name.startsWith(".")) continue;
      const path = folder + entry.name;
      if (entry.isDirectory) {
        pending.push(`${path}/`);
        continue;
      }
      const stored = stamps.get(entry.name);
      if (stored === undefined || stored !== currentStamp(entry, root, path, scope)) suspects.set(path, true);
      stamps.delete(entry.name);
      if (++seen % FILES_BETWEEN_PAUSES === 0) yield;
    }
    for (const name of stamps.keys()) suspects.set(folder + name, false);
  }
  for (const folder of unvisited) suspectFolder(database, folder, suspects);
}

/** Marks all that the index holds under a folder that is gone. */
export function suspectTree(database: Database, top: string, suspects: Suspects): void {
  const sql = "SELECT json_group_array(path) FROM files WHERE folder >= ? AND folder < ?";
  for (const path of database.json<string[]>(sql, ...rangeUnder(top))) suspects.set(path, false);
}

function suspectFolder(database: Database, folder: string, suspects: Suspects): void {
  for (const name of storedStamps(database, folder).keys()) suspects.set(folder + name, false);
}

function currentStamp(entry: Deno.DirEntry, root: string, path: string, scope: IndexScope): string | undefined {
  if (entry.isSymlink) return STAMPS.link;
  if (!entry.isFile) return STAMPS.special;
  if (!isNotePath(path, scope)) return STAMPS.attachment;
  const info = lstat(`${root}/${path}`);
  return info && stampOf(info);
}

function storedStamps(database: Database, folder: string): Map<string, string> {
  const sql = "SELECT group_concat(name || '/' || stamp, '/') AS list FROM files WHERE folder = ?";
  const fields = database.get<{ list: string | null }>(sql, folder)?.list?.split("/") ?? [];
  const stamps = new Map<string, string>();
  for (let at = 0; at < fields.length; at += 2) stamps.set(fields[at], fields[at + 1]);
  return stamps;
}
