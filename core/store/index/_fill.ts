import { Thread, type ThreadService } from "../../base/thread.ts";
import { warn } from "../../base/warn.ts";
import { Batcher } from "./_batch.ts";
import { readNoteFile } from "./_note_rows.ts";
import { tryStat } from "./file_stats.ts";
import type { FillCall, FillSettings } from "./fill_worker.ts";
import type { IndexOptions } from "./types.ts";

/** How far reading may run ahead of writing: enough to go on while the thread starts, or commits. */
const MAX_PENDING_CALLS = 8;

type Reply = ReturnType<Thread<FillCall, boolean>["call"]>;

/**
 * Puts notes into an empty index on two threads, and gives the paths that it put there. When anything goes wrong it
 * gives none: the single-threaded update, which can wait and repair, then skips whatever was committed.
 */
export async function fillIndex(
  paths: string[],
  settings: FillSettings,
  threads: ThreadService,
  { root, scope, onProgress }: Pick<IndexOptions, "root" | "scope" | "onProgress">,
): Promise<string[]> {
  using thread = new Thread<FillCall, boolean>(threads, "fill");
  const pending = [thread.call({ settings })];
  const batcher = new Batcher();
  const added: string[] = [];
  let next = 0;
  while (next < paths.length) {
    const lastNumber = added.length;
    for (; next < paths.length && !batcher.isFull; next++) {
      const path = paths[next];
      const stats = tryStat(`${root}/${path}`);
      if (!stats?.isFile || scope.hiding?.hides(path)) continue;
      batcher.addNote(readNoteFile(root, path, stats));
      added.push(path);
    }
    pending.push(thread.call({ batch: batcher.take(lastNumber) }));
    if (pending.length > MAX_PENDING_CALLS) {
      const oldest = pending.splice(0, 1);
      if (!await allSucceed(oldest)) return [];
    }
    onProgress?.(next, paths.length);
  }
  pending.push(thread.call("finish"));
  return await allSucceed(pending) ? added : [];
}

async function allSucceed(replies: Reply[]): Promise<boolean> {
  for (const pending of replies) {
    const reply = await pending;
    if ("failure" in reply) {
      warn("The index is being built without its second thread", reply.failure);
      return false;
    }
    if (!reply.value) return false;
  }
  return true;
}
