import type { Brain } from "../brain/brain.ts";
import { parentOf, sameBytes, statOf, unlessMissing, writeDurably } from "../files.ts";
import { conflictCopyPath } from "../merge/conflict_copy.ts";
import { mergeFile } from "../merge/note.ts";
import type { FileChange } from "./plan.ts";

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

/**
 * Puts a staged file in place, or removes the old one, unless the file no longer holds `expected`. Gives what
 * someone else saved there, before the swap or during it: the old file stays open, so a late write still shows.
 */
function swap(root: string, path: string, expected: Uint8Array | undefined, staged: string | undefined): {
  swapped: boolean;
  found?: Uint8Array;
} {
  const target = `${root}/${path}`;
  if (staged) Deno.mkdirSync(parentOf(target), { recursive: true });
  using old = statOf(target)?.isFile ? unlessMissing(() => Deno.openSync(target)) : undefined;
  const found = old && contentOf(old);
  if (found && !sameBytes(found, expected)) return { swapped: false, found };
  if (staged) Deno.renameSync(staged, target);
  else if (old) removeWithEmptyFolders(root, path);
  const last = old && contentOf(old);
  return sameBytes(last, found) ? { swapped: true } : { swapped: true, found: last };
}

/**
 * Brings one file of the work tree up to a commit. When someone saved it meanwhile, the two texts are merged, or theirs
 * stays and ours becomes a conflict copy; the result is then false.
 */
export async function place(brain: Brain, { path, before, after }: FileChange, staged: string): Promise<boolean> {
  const { root } = brain;
  const first = swap(root, path, before, after && staged);
  if (!first.found || sameBytes(first.found, after)) return true;

  const theirs = first.found;
  const merged = before && after && mergeFile(path, before, theirs, after);
  const taken = (copy: string): boolean => statOf(`${root}/${copy}`) !== undefined;
  const keepBeside = async (bytes: Uint8Array): Promise<void> => {
    await writeDurably(`${staged}.copy`, bytes);
    swap(root, conflictCopyPath(path, brain.host.machine, brain.now(), taken), undefined, `${staged}.copy`);
  };
  Deno.mkdirSync(parentOf(staged), { recursive: true });
  if (!merged && after) await keepBeside(after);
  if (merged || first.swapped) {
    await writeDurably(`${staged}.merged`, merged ?? theirs);
    const second = swap(root, path, first.swapped ? after : theirs, `${staged}.merged`);
    // Saved yet again: stop racing, and keep whichever text is not in place.
    if (second.found) await keepBeside(second.swapped ? second.found : merged ?? theirs);
  }
  return false;
}
