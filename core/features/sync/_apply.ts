// Moving HEAD and the work tree to a merge, over nothing that git does not already hold.
import { namesIn, statOf } from "../../base/files.ts";
import { blobHolds, quotePath, type TreeEntry } from "../../base/git/objects.ts";
import { Problem } from "../../base/problem.ts";
import { contentAt, FileChangedError, obstacleTo, respelledIn, Transaction } from "../../change/write/transaction.ts";
import { SUBMODULE } from "../../formats/merge/trees.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { isReserved } from "./_commits.ts";
import type { Merge } from "./_merge.ts";

/** An edit that was just saved is committed on the next try. A file that git ignores never will be. */
async function inTheWay({ git }: Brain, path: string): Promise<Error> {
  const ignored = await git.maybe(["check-ignore", "--", `./${path}`], { env: { GIT_LITERAL_PATHSPECS: "0" } });
  return ignored === undefined ? new FileChangedError(path) : new Problem(
    "conflict",
    `The remote's changes would overwrite ${path}, which git ignores here and so has no copy of.`,
    "Move that file out of the way, then sync again.",
  );
}

function filesUnder(root: string, path: string): string[] {
  if (!statOf(`${root}/${path}`)?.isDirectory) return [path];
  return namesIn(`${root}/${path}`).flatMap((name) => filesUnder(root, `${path}/${name}`));
}

/** Reads the files about to be replaced, and makes sure that each is as committed, or already as it will be. */
async function withPresentContent(
  brain: Brain,
  { ours, entries }: Merge,
): Promise<(TreeEntry & { before?: Uint8Array })[]> {
  const { root, git } = brain;
  // A submodule's folder is left to `git submodule update`.
  const files = entries.filter(({ path }) => !isReserved(path))
    .map((entry) => entry.mode === SUBMODULE ? { ...entry, blob: undefined } : entry);
  const removals = files.filter(({ blob }) => !blob);
  const [removed, isRespelled] = [new Set(removals.map(({ path }) => path)), respelledIn(removals)];
  const read = files.map((entry) => ({
    ...entry,
    before: isRespelled(entry.path) && !ours.has(entry.path) ? undefined : contentAt(root, entry.path),
  }));
  const doubtful: TreeEntry[] = [];
  for (const entry of read) {
    const { path, blob, before } = entry;
    const obstacle = blob && obstacleTo(root, path);
    const info = obstacle ? undefined : statOf(`${root}/${path}`);
    const others = obstacle ? [obstacle] : blob && info?.isDirectory ? filesUnder(root, path) : [];
    const staying = others.find((other) => !removed.has(other));
    if (staying !== undefined) throw await inTheWay(brain, staying);
    const stored = info?.isSymlink ? before?.subarray(1) : before;
    if (!stored || await blobHolds(ours.get(path)?.blob, stored) || await blobHolds(blob, stored)) continue;
    if (info?.isSymlink) throw await inTheWay(brain, path);
    doubtful.push(entry);
  }
  // What is left may differ only by a filter or by line endings.
  const input = doubtful.map(({ path }) => `${quotePath(path)}\n`).join("");
  const ids = input && await git.maybe(["-c", "core.safecrlf=false", "hash-object", "--stdin-paths"], { input });
  const filtered = ids?.split("\n") ?? [];
  const edited = doubtful.find(({ path, blob }, at) =>
    !filtered[at] || ![ours.get(path)?.blob, blob].includes(filtered[at])
  );
  if (edited) throw await inTheWay(brain, edited.path);
  return read;
}

/** Gives the files that someone saved in the last instant. Needs `asWriter`; throws `FileChangedError` to be tried again. */
export async function applyMerge(brain: Brain, head: string | undefined, merge: Merge): Promise<string[]> {
  const files = await withPresentContent(brain, merge);
  using transaction = new Transaction(brain);
  await transaction.stageEntries(files);
  const { savedMeanwhile } = await transaction.publish(head, merge.entries, () => Promise.resolve(merge.commit));
  for (const { path, mode, blob } of merge.entries) {
    if (mode !== SUBMODULE || !blob || obstacleTo(brain.root, `${path}/`)) continue;
    Deno.mkdirSync(`${brain.root}/${path}`, { recursive: true });
  }
  return savedMeanwhile;
}
