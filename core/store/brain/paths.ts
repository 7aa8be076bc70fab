// Checks a path that a caller names, and finds how the disk spells it.
import { encode, namesIn, statOf } from "../../base/files.ts";
import { Problem } from "../../base/problem.ts";
import { foldName, WINDOWS_DEVICE } from "../../formats/notes/mod.ts";
import { DOT_CONTROL_FILES } from "../../formats/paths/layout.ts";
import { isReserved } from "../../formats/paths/reserved.ts";

export interface Located {
  /** As the disk spells it, as far as it exists. */
  path: string;
  kind: "file" | "folder" | "missing";
}

const MAX_PATH_LENGTH = 1_024;
const MAX_NAME_BYTES = 255;
const LISTING_CACHE_MS = 20;
const IS_WINDOWS = Deno.build.os === "windows";

function unsafe(why: string): Problem {
  return new Problem("unsafe_path", `That path ${why}.`, "Give a path inside the brain, such as wiki/concepts/tea.md.");
}

function invalid(why: string): Problem {
  return new Problem("invalid_path", `That path ${why}.`, "Give one such as wiki/concepts/tea.md.");
}

const listings = new Map<string, { modifiedMs?: number; expiresAt: number; names: string[] }>();

/** One write asks about its folder several times in an instant, and a folder may hold a whole vault. */
function cachedNamesIn(folder: string): string[] {
  const modifiedMs = statOf(folder)?.mtime?.getTime();
  for (const [listed, { expiresAt }] of listings) {
    if (expiresAt < performance.now()) listings.delete(listed);
  }
  const cached = listings.get(folder);
  if (cached && cached.modifiedMs === modifiedMs) return cached.names;
  const names = namesIn(folder);
  listings.set(folder, { modifiedMs, names, expiresAt: performance.now() + LISTING_CACHE_MS });
  return names;
}

/** The entries of `folder` that differ from `name` only in letter case or Unicode form. */
function otherSpellings(folder: string, name: string): string[] {
  const folded = foldName(name);
  // Folding is slow, and keeps the length of an ASCII name.
  const mayMatch = (entry: string): boolean => entry.length === folded.length || /[^\0-\x7f]/.test(entry);
  return cachedNamesIn(folder).filter((entry) => mayMatch(entry) && foldName(entry) === folded).sort();
}

/** The system answers a question about any other name with an error. */
function isPossibleName(name: string): boolean {
  if (IS_WINDOWS && (/[<>:"|?*]/.test(name) || WINDOWS_DEVICE.test(name))) return false;
  return encode(name).length <= MAX_NAME_BYTES;
}

/** Linux gives a real path as it was asked for, even on a disk that ignores case, such as exFAT or WSL's `C:`. */
function mayBeSpelledOtherwise(folder: string, name: string): boolean {
  if (Deno.build.os !== "linux") return false;
  const other = name === name.toUpperCase() ? name.toLowerCase() : name.toUpperCase();
  // Listing a folder is slow, so it is done only where a second spelling answers too.
  if (other === name || !isPossibleName(other) || !statOf(`${folder}/${other}`)) return false;
  return !cachedNamesIn(folder).includes(name);
}

/** The entry of `folder` that has this name: exactly, else in another Unicode form, else in another letter case. */
function entryNamed(folder: string, name: string): { name: string; info?: Deno.FileInfo } {
  const info = isPossibleName(name) ? statOf(`${folder}/${name}`) : undefined;
  if (info?.isSymlink) return { name, info };
  if (info && !mayBeSpelledOtherwise(folder, name)) {
    // Where the file system ignores case or has short names, the real path holds the true spelling.
    const realPath = Deno.realPathSync(`${folder}/${name}`);
    const lastSeparator = realPath.lastIndexOf(IS_WINDOWS ? "\\" : "/");
    return { name: realPath.slice(lastSeparator + 1), info };
  }
  const spellings = otherSpellings(folder, name);
  const closest = spellings.find((entry) => entry.normalize() === name.normalize()) ?? spellings[0];
  return closest === undefined ? { name, info } : { name: closest, info: statOf(`${folder}/${closest}`) };
}

/** Refuses what the path's text alone shows to be wrong. */
function checkedParts(requested: string, allowsDots: boolean): string[] {
  if (/^([\\/]|~[\\/]|[a-z]:[\\/])/i.test(requested)) throw unsafe("is absolute");
  if (requested.includes("\0")) throw unsafe("holds a NUL character");
  // A backslash parts folders on Windows, so the checks take it as a separator everywhere.
  const windowsParts = requested.split(/[\\/]/);
  if (windowsParts.includes("..")) throw unsafe("leaves the brain");
  if (!allowsDots && windowsParts.some((part) => part.startsWith(".")) && !DOT_CONTROL_FILES.includes(requested)) {
    throw unsafe("has a part that starts with a dot");
  }
  const parts = IS_WINDOWS ? windowsParts : requested.split("/");
  if (parts.includes("")) throw invalid("is empty or has an empty part");
  if (requested.length > MAX_PATH_LENGTH) throw invalid(`is longer than ${MAX_PATH_LENGTH} characters`);
  return parts;
}

function kindOf(info: Deno.FileInfo | undefined): Located["kind"] {
  if (!info) return "missing";
  return info.isFile ? "file" : "folder";
}

/**
 * The one check for every path that a caller names, to read or to write. The sandbox does not stop a symbolic link
 * inside the brain from leading out of it, so this does. By itself it tells what is on the disk, as a write must know.
 * To read for a caller, use `Brain.locate`, which passes `isHidden`.
 */
export function locate(root: string, requested: string, isHidden?: (path: string) => boolean): Located {
  return walk(root, requested, false, isHidden);
}

/** The same for a path from the history, which may have dot-folders, as the user's rules do. Never `.git` or the state. */
export function locateRecorded(root: string, path: string): Located {
  const found = walk(root, path, true);
  if (isReserved(path) || isReserved(found.path)) throw unsafe("is git's or one machine's own");
  return found;
}

function walk(root: string, requested: string, allowsDots: boolean, isHidden?: (path: string) => boolean): Located {
  const parts = checkedParts(requested, allowsDots);
  let kind: Located["kind"] = "folder";
  for (let at = 0; at < parts.length; at++) {
    if (kind !== "folder") return { path: parts.join("/"), kind: "missing" };
    const { name, info } = entryNamed([root, ...parts.slice(0, at)].join("/"), parts[at]);
    // Not even the spelling of a hidden name is told.
    if (info && isHidden?.([...parts.slice(0, at), name].join("/"))) return { path: parts.join("/"), kind: "missing" };
    if (info?.isSymlink) throw unsafe("passes through a symbolic link");
    if (info && !info.isFile && !info.isDirectory) throw unsafe("is not an ordinary file");
    if (!allowsDots && name.startsWith(".") && name !== requested) throw unsafe("has a part that starts with a dot");
    parts[at] = name;
    kind = kindOf(info);
  }
  return { path: parts.join("/"), kind };
}

/** Puts a folder through the path check. The root counts as no folder. */
export function checkedFolder(
  brain: { locate(path: string): Located },
  folder: string | undefined,
): string | undefined {
  const plain = folder?.replace(/^\.(\/|$)/, "").replace(/\/$/, "");
  return plain ? brain.locate(plain).path : undefined;
}
