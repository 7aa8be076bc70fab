// What is on the disk, by names and file times alone. The launcher runs this too, so it opens no file and imports little.
import { isMarkdown } from "../../formats/notes/names.ts";

/** A folder's files, each with its stamp. */
export interface Listing {
  /** Empty, or ending in a slash. */
  folder: string;
  readable: boolean;
  names: string[];
  stamps: number[];
}

/** Stand in for the state of entries whose content is never read. */
export const MARKS = { attachment: 1, link: 2, special: 3, folder: 4 } as const;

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

/**
 * Lists every folder from `top` down, and yields nothing where a caller may pause. Files in a folder that is not
 * `known` get the stamp NaN, which equals nothing, as does a file that has just gone.
 */
export function* survey(
  root: string,
  top = "",
  known: (folder: string) => boolean = () => true,
): Generator<Listing | undefined> {
  const pending = [top];
  let seen = 0;
  for (let folder = pending.pop(); folder !== undefined; folder = pending.pop()) {
    const [absolute, stamped] = [`${root}/${folder}`, known(folder)];
    const entries = listFolder(absolute);
    const listing: Listing = { folder, readable: entries !== undefined, names: [], stamps: [] };
    for (const entry of entries ?? []) {
      if (entry.name.startsWith(".")) continue;
      if (entry.isDirectory) pending.push(`${folder}${entry.name}/`);
      else {
        listing.names.push(entry.name);
        listing.stamps.push(stamped ? currentStamp(absolute, entry) : NaN);
        if (++seen % FILES_BETWEEN_PAUSES === 0) yield;
      }
    }
    yield listing;
  }
}

function currentStamp(folder: string, { name, isFile, isSymlink }: Deno.DirEntry): number {
  if (!isFile) return stampOf(name, isSymlink ? MARKS.link : MARKS.special);
  const state = isMarkdown(name) ? lstat(folder + name) : MARKS.attachment;
  return state ? stampOf(name, state) : NaN;
}
