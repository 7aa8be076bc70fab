// Stores a transaction's new contents as `git add` would: line endings, LFS and encryption.
import { type Filters, LFS, storeNewContent } from "../../base/git/filters.ts";
import type { Git } from "../../base/git/git.ts";
import type { FileChange } from "../../formats/merge/diff.ts";
import type { Transaction } from "./transaction.ts";

/** Gives each file's blob. The transaction must have staged them. */
export async function storeAsGitAdd(
  git: Git,
  transaction: Transaction,
  changes: FileChange[],
  filters: Filters,
): Promise<Map<string, string>> {
  async function storeFromStage(path: string): Promise<string> {
    const [blob] = (await transaction.storeBlobs([path], true)).values();
    return blob;
  }
  const blobs = new Map<string, string>();
  const together: string[] = [];
  for (const { path, after } of changes) {
    if (!after) continue;
    // LFS goes by the size of the file on disk, so only the stage serves it.
    const runsInRoot = filters.has(path) && filters.get(path) !== LFS;
    if (runsInRoot) blobs.set(path, await storeNewContent(git, path, after, () => storeFromStage(path)));
    else together.push(path);
  }
  return new Map([...blobs, ...await transaction.storeBlobs(together, true)]);
}
