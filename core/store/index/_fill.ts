import { Thread, type ThreadService } from "../../base/thread.ts";
import { Buncher } from "./_bunch.ts";
import { readNoteFile } from "./_note_rows.ts";
import type { Fill, FillCall } from "./fill_worker.ts";
import { lstat } from "./survey.ts";
import type { IndexOptions } from "./types.ts";

/** Enough to read on while the thread starts, or commits. */
const MOST_UNANSWERED = 8;

/**
 * Puts notes into an empty index on two threads, and gives the paths that it put there. When anything goes wrong it
 * gives none: the usual way, which can wait and repair, then passes over whatever was committed.
 */
export async function fillIndex(
  paths: string[],
  fill: Fill,
  threads: ThreadService,
  { root, onProgress }: Pick<IndexOptions, "root" | "onProgress">,
): Promise<string[]> {
  using thread = new Thread<FillCall, boolean>(threads, "fill");
  const succeeds = (call: FillCall): Promise<boolean> =>
    thread.call(call).then((reply) => "value" in reply && reply.value);
  const unanswered = [succeeds({ fill })];
  const [buncher, added]: [Buncher, string[]] = [new Buncher(), []];
  for (let next = 0; next < paths.length;) {
    const lastNote = added.length;
    for (; next < paths.length && !buncher.isFull; next++) {
      const info = lstat(`${root}/${paths[next]}`);
      if (!info?.isFile) continue;
      buncher.addNote(readNoteFile(root, paths[next], info));
      added.push(paths[next]);
    }
    unanswered.push(succeeds({ bunch: buncher.take(lastNote) }));
    if (unanswered.length > MOST_UNANSWERED && !await unanswered.shift()) return [];
    onProgress?.(next, paths.length);
  }
  return await succeeds("finish") ? added : [];
}
