// Moves HEAD and the work tree to a merge commit, without overwriting anything that git has no copy of.
import { namesIn, statOf } from "../../base/files.ts";
import { ignoredAmong, markedInIndex } from "../../base/git/ignored.ts";
import { blobMatches, quotePath, type TreeEntry } from "../../base/git/objects.ts";
import { Problem } from "../../base/problem.ts";
import {
  caseVariantsOf,
  contentOrStandIn,
  FileChangedError,
  obstacleTo,
  Transaction,
} from "../../change/write/transaction.ts";
import { SUBMODULE, type Tree } from "../../formats/merge/trees.ts";
import { isReserved } from "../../formats/paths/reserved.ts";
import type { Brain } from "../../store/brain/brain.ts";
import type { Merge } from "./_merge.ts";

/** An entry of the merge, with what the work tree holds at its path now. */
type IncomingFile = TreeEntry & { before?: Uint8Array };

/** An edit that was just saved is committed on the next try. A file that git ignores never will be. */
async function overwriteError({ git }: Brain, path: string): Promise<Error> {
  const ignored = await ignoredAmong(git, [path]);
  if (ignored.size === 0) return new FileChangedError(path);
  return new Problem(
    "conflict",
    `The remote's changes would overwrite ${path}, which git ignores here and so has no copy of.`,
    "Move that file out of the way, then sync again.",
  );
}

function filesUnder(root: string, path: string): string[] {
  if (!statOf(`${root}/${path}`)?.isDirectory) return [path];
  return namesIn(`${root}/${path}`).flatMap((name) => filesUnder(root, `${path}/${name}`));
}

function readFilesToReplace(root: string, { ours, entries }: Merge): IncomingFile[] {
  const files = entries
    .filter(({ path }) => !isReserved(path))
    // A submodule's folder is left to `git submodule update`.
    .map((entry) => entry.mode === SUBMODULE ? { ...entry, blob: undefined } : entry);
  const isRespelled = caseVariantsOf(files.filter(({ blob }) => !blob));
  return files.map((entry) => {
    // On a disk that ignores case, reading the new spelling of a name would give the file that is being removed.
    const isNewSpelling = isRespelled(entry.path) && !ours.has(entry.path);
    return { ...entry, before: isNewSpelling ? undefined : contentOrStandIn(root, entry.path) };
  });
}

/** The first of `files` that git would store as neither its committed blob nor its incoming one. */
async function findEditedFile({ git }: Brain, files: TreeEntry[], ours: Tree): Promise<TreeEntry | undefined> {
  if (files.length === 0) return undefined;
  const input = files.map(({ path }) => `${quotePath(path)}\n`).join("");
  const output = await git.maybe(["-c", "core.safecrlf=false", "hash-object", "--stdin-paths"], { input });
  const ids = output?.split("\n") ?? [];
  return files.find(({ path, blob }, index) => {
    const id = ids[index];
    return !id || (id !== blob && id !== ours.get(path)?.blob);
  });
}

/** Throws unless each file is as committed, or already as it will be, and nothing else is in its way. */
async function requireSafeToReplace(brain: Brain, files: IncomingFile[], ours: Tree): Promise<void> {
  const { root } = brain;
  const removed = new Set(files.filter(({ blob }) => !blob).map(({ path }) => path));
  const differing: TreeEntry[] = [];
  for (const file of files) {
    const { path, blob, before } = file;
    const obstacle = blob && obstacleTo(root, path);
    if (obstacle && !removed.has(obstacle)) throw await overwriteError(brain, obstacle);

    const info = obstacle ? undefined : statOf(`${root}/${path}`);
    if (blob && info?.isDirectory) {
      const remaining = filesUnder(root, path).find((inside) => !removed.has(inside));
      if (remaining !== undefined) throw await overwriteError(brain, remaining);
    }

    // One byte comes before a link's target, which git's blob does not have.
    const content = info?.isSymlink ? before?.subarray(1) : before;
    if (!content) continue;
    if (await blobMatches(ours.get(path)?.blob, content) || await blobMatches(blob, content)) continue;
    if (info?.isSymlink) throw await overwriteError(brain, path);
    differing.push(file);
  }
  // These are too large to read, or may differ only by a filter or by line endings, which only git can tell.
  const edited = await findEditedFile(brain, differing, ours);
  if (edited) throw await overwriteError(brain, edited.path);
}

function createSubmoduleFolders(root: string, entries: TreeEntry[]): void {
  for (const { path, mode, blob } of entries) {
    if (mode !== SUBMODULE || !blob || obstacleTo(root, `${path}/`)) continue;
    Deno.mkdirSync(`${root}/${path}`, { recursive: true });
  }
}

/**
 * Returns the paths that someone saved while they were being replaced. Call it inside `asWriter`, and retry when it
 * throws `FileChangedError`.
 */
export async function applyMerge(brain: Brain, head: string | undefined, merge: Merge): Promise<string[]> {
  const files = readFilesToReplace(brain.root, merge);
  await requireSafeToReplace(brain, files, merge.ours);
  const marked = await markedInIndex(brain.git, merge.entries.filter(({ blob }) => blob).map(({ path }) => path));
  using transaction = new Transaction(brain);
  await transaction.stageEntries(files);
  const { savedMeanwhile } = await transaction.publish(head, merge.entries, () => Promise.resolve(merge.commit));
  // A new entry in git's index has no mark, and the next sync would then send the user's local edits.
  for (const [mark, entries] of Map.groupBy(marked, ([, mark]) => mark)) {
    const input = entries.map(([path]) => `${path}\0`).join("");
    await brain.git.bytes(["update-index", `--${mark}`, "-z", "--stdin"], { input });
  }
  createSubmoduleFolders(brain.root, merge.entries);
  return savedMeanwhile;
}
