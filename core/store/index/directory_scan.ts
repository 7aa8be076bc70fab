// The directory scan: what is on the disk, by names and file stats alone. The launcher runs it too, so it opens no file
// and imports little.
import { isMarkdown } from "../../formats/notes/names.ts";
import { ENTRY_TYPES, statHashOf, tryListFolder, tryStat } from "./file_stats.ts";

/** A folder's files, each with the hash of its stats. */
export interface FolderListing {
  /** Empty, or ending in a slash. */
  folder: string;
  readable: boolean;
  names: string[];
  statHashes: number[];
}

const FILES_BETWEEN_PAUSES = 5_000;

/**
 * Lists every folder from `top` down, and yields undefined where a caller may pause. The files of a folder that is not
 * indexed are all new, so their stats are not read. They get the hash NaN, which equals nothing, as does a file that
 * has just gone.
 */
export function* scanDirectories(
  root: string,
  top: string = "",
  isIndexed: (folder: string) => boolean = () => true,
): Generator<FolderListing | undefined> {
  const pending = [top];
  let filesSeen = 0;
  for (let folder = pending.pop(); folder !== undefined; folder = pending.pop()) {
    const absolute = `${root}/${folder}`;
    const needsStats = isIndexed(folder);
    const entries = tryListFolder(absolute);
    const listing: FolderListing = { folder, readable: entries !== undefined, names: [], statHashes: [] };
    for (const entry of entries ?? []) {
      if (entry.name.startsWith(".")) continue;
      if (entry.isDirectory) {
        pending.push(`${folder}${entry.name}/`);
        continue;
      }
      listing.names.push(entry.name);
      listing.statHashes.push(needsStats ? hashEntry(absolute, entry) : NaN);
      filesSeen++;
      if (filesSeen % FILES_BETWEEN_PAUSES === 0) yield;
    }
    yield listing;
  }
}

function hashEntry(folder: string, { name, isFile, isSymlink }: Deno.DirEntry): number {
  if (!isFile) return statHashOf(name, isSymlink ? ENTRY_TYPES.link : ENTRY_TYPES.special);
  if (!isMarkdown(name)) return statHashOf(name, ENTRY_TYPES.attachment);
  const stats = tryStat(folder + name);
  return stats ? statHashOf(name, stats) : NaN;
}
