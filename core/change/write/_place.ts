// Puts one file of a commit into the work tree, without losing what an editor saves there at the same moment.
import { disk, onceReleased, ReplaceRefused } from "../../base/disk.ts";
import {
  encode,
  namesIn,
  parentOf,
  readBytes,
  sameBytes,
  statOf,
  syncFolder,
  unlessMissing,
  writeDurably,
} from "../../base/files.ts";
import { warn } from "../../base/warn.ts";
import { conflictCopyPath } from "../../formats/merge/conflict_copy.ts";
import type { FileChange } from "../../formats/merge/diff.ts";
import { mergeFile } from "../../formats/merge/note.ts";
import type { Brain } from "../../store/brain/brain.ts";

const MAX_READ_BYTES = 8 * 1024 * 1024;
const standIns = new WeakSet<Uint8Array>();

/** The file or link that stands where one of the path's folders should be. */
export function obstacleTo(root: string, path: string): string | undefined {
  for (let end = path.indexOf("/"); end > 0; end = path.indexOf("/", end + 1)) {
    const folder = path.slice(0, end);
    const info = statOf(`${root}/${folder}`);
    if (!info) return undefined;
    if (!info.isDirectory) return folder;
  }
}

/** A file's bytes. A symbolic link is never followed: it reads as a NUL and its target, which no merge takes for text. */
export function contentAt(root: string, path: string): Uint8Array | undefined {
  const info = obstacleTo(root, path) ? undefined : statOf(`${root}/${path}`);
  if (info?.isSymlink) return encode(`\0${Deno.readLinkSync(`${root}/${path}`)}`);
  return info?.isFile ? readBytes(`${root}/${path}`) : undefined;
}

/**
 * The same, but a large file is not read. It stands as a NUL and a description, which a rename keeps and a save changes.
 * That is enough to put a staged file in place, and to notice that the old one was saved meanwhile.
 */
export function contentOrStandIn(root: string, path: string): Uint8Array | undefined {
  const info = obstacleTo(root, path) ? undefined : statOf(`${root}/${path}`);
  if (!info?.isFile || info.size <= MAX_READ_BYTES) return contentAt(root, path);
  const standIn = encode(`\0large file ${info.size} ${info.mtime?.getTime()} ${info.ino}`);
  standIns.add(standIn);
  return standIn;
}

function isStandIn(content: Uint8Array | undefined): boolean {
  return content !== undefined && standIns.has(content);
}

/** What is at the path now, in the form in which it can be compared with `expected`. */
export function contentLike(root: string, path: string, expected: Uint8Array | undefined): Uint8Array | undefined {
  return isStandIn(expected) ? contentOrStandIn(root, path) : contentAt(root, path);
}

function readFromStart(file: Deno.FsFile): Uint8Array {
  const bytes = new Uint8Array(file.statSync().size);
  file.seekSync(0, Deno.SeekMode.Start);
  let filled = 0;
  while (filled < bytes.length) {
    const count = file.readSync(bytes.subarray(filled));
    if (!count) break;
    filled += count;
  }
  return bytes.subarray(0, filled);
}

function isFolderNotEmpty(error: unknown): boolean {
  return error instanceof Error && "code" in error && (error.code === "ENOTEMPTY" || error.code === "EEXIST");
}

function removeWithEmptyFolders(root: string, path: string): void {
  unlessMissing(() => disk.remove(`${root}/${path}`));
  try {
    for (let folder = parentOf(path); folder; folder = parentOf(folder)) Deno.removeSync(`${root}/${folder}`);
  } catch (error) {
    // The first folder that still holds something ends the climb, as does one that another removal has taken.
    const expected = error instanceof Deno.errors.NotFound || isFolderNotEmpty(error);
    if (!expected) warn("An empty folder could not be removed", error);
  }
}

async function moveToConflictCopy(brain: Brain, source: string, path: string): Promise<void> {
  const { root, host } = brain;
  const isTaken = (candidate: string): boolean => statOf(`${root}/${candidate}`) !== undefined;
  const copy = conflictCopyPath(path, host.machine, brain.now(), isTaken);
  Deno.mkdirSync(parentOf(`${root}/${copy}`), { recursive: true });
  await onceReleased(path, () => disk.rename(source, `${root}/${copy}`));
}

/** A file where a folder must go, or a folder where the file must, becomes a conflict copy. False if there was one. */
async function clearWay(brain: Brain, path: string): Promise<boolean> {
  const target = `${brain.root}/${path}`;
  const obstacle = obstacleTo(brain.root, path) ?? (statOf(target)?.isDirectory ? path : undefined);
  if (obstacle === undefined) return true;
  if (obstacle === path && namesIn(target).length === 0) {
    Deno.removeSync(target);
    return true;
  }
  await moveToConflictCopy(brain, `${brain.root}/${obstacle}`, obstacle);
  return false;
}

interface Swap {
  swapped: boolean;
  /** What someone else saved there, before the swap or during it. */
  theirs?: Uint8Array;
}

/** One attempt at `swap`. With `keepOpen`, the old file stays open meanwhile, so that a late write to it still shows. */
async function trySwap(
  root: string,
  path: string,
  expected: Uint8Array | undefined,
  staged: string | undefined,
  keepOpen: boolean,
): Promise<Swap> {
  const target = `${root}/${path}`;
  if (staged) Deno.mkdirSync(parentOf(target), { recursive: true });
  const info = statOf(target);
  using oldFile = keepOpen && info?.isFile ? unlessMissing(() => Deno.openSync(target)) : undefined;
  const found = oldFile ? readFromStart(oldFile) : contentLike(root, path, expected);
  if (found && !sameBytes(found, expected)) return { swapped: false, theirs: found };
  // Many editors save by renaming a new file over the one that is open here.
  if (statOf(target)?.ino !== info?.ino) return await trySwap(root, path, expected, staged, keepOpen);

  if (staged) disk.rename(staged, target);
  else if (found) removeWithEmptyFolders(root, path);
  if (!oldFile) return { swapped: true };

  // The wait for the disk is also time for a program that had just opened the old file to finish with it.
  await syncFolder(parentOf(target));
  const latest = readFromStart(oldFile);
  return sameBytes(latest, found) ? { swapped: true } : { swapped: true, theirs: latest };
}

/** Puts a staged file in place, or with none removes the old one, unless the file no longer holds `expected`. */
function swap(
  root: string,
  path: string,
  expected: Uint8Array | undefined,
  staged: string | undefined,
  watchOld = true,
): Promise<Swap> {
  // FAT and exFAT cannot replace a file that is open, even here. Nor then can another program be writing to it.
  return onceReleased(path, (attempt) => trySwap(root, path, expected, staged, watchOld && attempt === 1));
}

/** Merges someone's save with our text. If they clash, theirs stays in place and ours becomes a conflict copy. */
async function keepBothTexts(
  brain: Brain,
  { path, before, after }: FileChange,
  staged: string,
  { swapped, theirs }: Required<Swap>,
): Promise<void> {
  const stageFolder = staged.slice(0, -path.length);
  async function writeDraft(bytes: Uint8Array): Promise<string> {
    const draft = `${stageFolder}.${crypto.randomUUID()}`;
    await writeDurably(draft, bytes, statOf(`${brain.root}/${path}`)?.mode ?? undefined);
    return draft;
  }

  const merged = before && after ? mergeFile(path, before, theirs, after) : undefined;
  if (!merged && after) await moveToConflictCopy(brain, swapped ? await writeDraft(after) : staged, path);
  // Their text never left its place.
  if (!merged && !swapped) return;

  const wanted = merged ?? theirs;
  const inPlace = swapped ? after : theirs;
  const second = await swap(brain.root, path, inPlace, await writeDraft(wanted));
  if (!second.theirs) return;
  // It was saved yet again. Stop racing, and keep whichever text is not in place.
  const displaced = second.swapped ? second.theirs : wanted;
  await moveToConflictCopy(brain, await writeDraft(displaced), path);
}

/** Brings one file of the work tree up to a commit. False when someone saved something there meanwhile. */
export async function placeFile(brain: Brain, change: FileChange, staged: string): Promise<boolean> {
  const { path, before, after } = change;
  // The file to remove is gone with its folder, and a link in the folder's place must not be followed.
  if (!after && obstacleTo(brain.root, path)) return true;
  const wasClear = !after || await clearWay(brain, path);
  // A late write to the old file can be kept beside the new one only when both are in memory.
  const watchOld = !isStandIn(before) && !isStandIn(after);
  const { swapped, theirs } = await swap(brain.root, path, before, after ? staged : undefined, watchOld);
  if (!theirs || sameBytes(theirs, after)) return wasClear;
  await keepBothTexts(brain, change, staged, { swapped, theirs });
  return false;
}

/** The same after a crash, when no caller is left to fail. A file that cannot be replaced stays, with ours beside it. */
export async function placeOrKeepBeside(brain: Brain, change: FileChange, staged: string): Promise<boolean> {
  const { path, after } = change;
  try {
    return await placeFile(brain, change, staged);
  } catch (error) {
    if (!(error instanceof ReplaceRefused)) throw error;
    if (after && statOf(staged)) await moveToConflictCopy(brain, staged, path);
    const outcome = after ? "was kept as a conflict copy" : "was not made";
    if (!brain.hiding.hides(path)) warn(`An interrupted change ${outcome}`, error);
    return false;
  }
}
