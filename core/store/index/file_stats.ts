// Tells whether a file has changed from its stats alone: size, times and inode.
import { isFileSystemError } from "../../base/files.ts";

/** Hashed in place of the stats, for entries whose content is never read. */
export const ENTRY_TYPES = { attachment: 1, link: 2, special: 3, folder: 4 } as const;

/** Stored for a note that must be read again, whatever the disk says. No hash is this large. */
export const UNKNOWN_STATS = 2 ** 40 + 1;

/**
 * A hash of an entry's name and stats, from 1 to 2⁴⁰. The change time and the inode show an edit that kept the size and
 * put the modification time back. It is a number so that one sum tells whether a whole folder is as it was.
 */
export function statHashOf(name: string, statsOrType: Deno.FileInfo | number): number {
  let hash = 0;
  for (let at = 0; at < name.length; at++) hash = mix(hash, name.charCodeAt(at));
  if (typeof statsOrType === "number") return (mix(hash, statsOrType) >>> 0) + 1;
  const stats = statsOrType;
  hash = mix(hash, stats.size);
  hash = mix(hash, stats.ctime?.getTime() ?? 0);
  const highByte = hash >>> 24;
  hash = mix(hash, stats.mtime?.getTime() ?? 0);
  hash = mix(hash, stats.ino ?? 0);
  return highByte * 2 ** 32 + (hash >>> 0) + 1;
}

function mix(hash: number, value: number): number {
  const product = Math.imul(hash ^ value, 0x9e3779b1);
  return product ^ (product >>> 15);
}

/** Follows no symbolic link. Undefined for a file that is gone or out of reach: one such file must not stop a scan. */
export function tryStat(path: string): Deno.FileInfo | undefined {
  try {
    return Deno.lstatSync(path);
  } catch (error) {
    if (isFileSystemError(error)) return undefined;
    throw error;
  }
}

/** Undefined for a folder that is gone or out of reach, which the index then lists among its problems. */
export function tryListFolder(path: string): Deno.DirEntry[] | undefined {
  try {
    return [...Deno.readDirSync(path)];
  } catch (error) {
    if (isFileSystemError(error)) return undefined;
    throw error;
  }
}
