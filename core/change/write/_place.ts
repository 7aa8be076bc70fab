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
import { conflictCopyPath } from "../../formats/merge/conflict_copy.ts";
import type { FileChange } from "../../formats/merge/diff.ts";
import { mergeFile } from "../../formats/merge/note.ts";
import type { Brain } from "../../store/brain/brain.ts";

/** The file or link that stands where one of the path's folders should be. */
export function obstacleTo(root: string, path: string): string | undefined {
  for (let end = path.indexOf("/"); end > 0; end = path.indexOf("/", end + 1)) {
    const info = statOf(`${root}/${path.slice(0, end)}`);
    if (!info?.isDirectory) return info && path.slice(0, end);
  }
}

/** A file's bytes. A symbolic link is never followed: it stands as a NUL and its target, which no merge takes for text. */
export function contentAt(root: string, path: string): Uint8Array | undefined {
  const info = obstacleTo(root, path) ? undefined : statOf(`${root}/${path}`);
  if (info?.isSymlink) return encode(`\0${Deno.readLinkSync(`${root}/${path}`)}`);
  return info?.isFile ? readBytes(`${root}/${path}`) : undefined;
}

function contentOf(file: Deno.FsFile): Uint8Array {
  const bytes = new Uint8Array(file.statSync().size);
  file.seekSync(0, Deno.SeekMode.Start);
  let filled = 0;
  for (let count; filled < bytes.length && (count = file.readSync(bytes.subarray(filled)));) filled += count;
  return bytes.subarray(0, filled);
}

function removeWithEmptyFolders(root: string, path: string): void {
  unlessMissing(() => Deno.removeSync(`${root}/${path}`));
  try {
    for (let folder = parentOf(path); folder; folder = parentOf(folder)) Deno.removeSync(`${root}/${folder}`);
  } catch {
    // The first folder that still holds something ends the climb.
  }
}

function moveBeside(brain: Brain, source: string, path: string): void {
  const { root, host } = brain;
  const copy = conflictCopyPath(path, host.machine, brain.now(), (copy) => statOf(`${root}/${copy}`) !== undefined);
  Deno.mkdirSync(parentOf(`${root}/${copy}`), { recursive: true });
  Deno.renameSync(source, `${root}/${copy}`);
}

/** A file where a folder must go, or a folder where the file must, becomes a conflict copy. False if there was one. */
function clearWay(brain: Brain, path: string): boolean {
  const target = `${brain.root}/${path}`;
  const obstacle = obstacleTo(brain.root, path) ?? (statOf(target)?.isDirectory ? path : undefined);
  if (obstacle === undefined) return true;
  const empty = obstacle === path && namesIn(target).length === 0;
  if (empty) Deno.removeSync(target);
  else moveBeside(brain, `${brain.root}/${obstacle}`, obstacle);
  return empty;
}

/**
 * Puts a staged file in place, or removes the old one, unless the file no longer holds `expected`. Gives what
 * someone else saved there, before the swap or during it: the old file stays open, so a late write still shows.
 */
async function swap(root: string, path: string, expected: Uint8Array | undefined, staged: string | undefined): Promise<{
  swapped: boolean;
  found?: Uint8Array;
}> {
  const target = `${root}/${path}`;
  if (staged) Deno.mkdirSync(parentOf(target), { recursive: true });
  const seen = statOf(target);
  using old = seen?.isFile ? unlessMissing(() => Deno.openSync(target)) : undefined;
  const found = old ? contentOf(old) : contentAt(root, path);
  if (found && !sameBytes(found, expected)) return { swapped: false, found };
  // Many editors save by renaming a new file over the one that is open here.
  if (statOf(target)?.ino !== seen?.ino) return await swap(root, path, expected, staged);
  if (staged) Deno.renameSync(staged, target);
  else if (found) removeWithEmptyFolders(root, path);
  if (!old) return { swapped: true };
  // The wait for the disk is also time for a program that had just opened the old file to finish with it.
  await syncFolder(parentOf(target));
  const last = contentOf(old);
  return sameBytes(last, found) ? { swapped: true } : { swapped: true, found: last };
}

/**
 * Brings one file of the work tree up to a commit. When someone saved it meanwhile, the two texts are merged, or theirs
 * stays and ours becomes a conflict copy; the result is then false.
 */
export async function place(brain: Brain, { path, before, after }: FileChange, staged: string): Promise<boolean> {
  const { root } = brain;
  if (!after && obstacleTo(root, path)) return true;
  const wasClear = !after || clearWay(brain, path);
  const first = await swap(root, path, before, after && staged);
  if (!first.found || sameBytes(first.found, after)) return wasClear;

  const theirs = first.found;
  const merged = before && after && mergeFile(path, before, theirs, after);
  const draftOf = async (bytes: Uint8Array): Promise<string> => {
    const draft = `${staged.slice(0, -path.length)}.${crypto.randomUUID()}`;
    await writeDurably(draft, bytes, statOf(`${root}/${path}`)?.mode ?? undefined);
    return draft;
  };
  const keepBeside = async (bytes: Uint8Array): Promise<void> => moveBeside(brain, await draftOf(bytes), path);
  if (!merged && after) {
    if (first.swapped) await keepBeside(after);
    else moveBeside(brain, staged, path);
  }
  if (merged || first.swapped) {
    const second = await swap(root, path, first.swapped ? after : theirs, await draftOf(merged ?? theirs));
    // Saved yet again: stop racing, and keep whichever text is not in place.
    if (second.found) await keepBeside(second.swapped ? second.found : merged ?? theirs);
  }
  return false;
}
