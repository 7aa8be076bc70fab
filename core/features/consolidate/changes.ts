// What a consolidation did, read from its commits. Nothing that the agent says about its work is used.
import { readBlobs } from "../../base/git/objects.ts";
import { oneLine } from "../../base/text.ts";
import { noteIn } from "../../change/write/revision.ts";
import { ARCHIVE, kindOf, liesIn } from "../../formats/paths/layout.ts";
import type { Brain } from "../../store/brain/brain.ts";
import type { Entry, History, LoggedChange } from "../../store/history/history.ts";

export interface NetChange {
  change: "add" | "update" | "move" | "forget" | "remove";
  path: string;
  from?: string;
  /** As in the commit's body, such as `add gotcha: Title`. */
  line: string;
}

/** Oldest first. */
export function commitsOf(history: History, id: string): Entry[] {
  return [...history.entries({ session: id, operations: true })].sort((a, b) => a.seq - b.seq);
}

/** Each file once, from how the first commit found it to how the last one left it. */
function folded(changes: LoggedChange[]): LoggedChange[] {
  const files = new Map<string, LoggedChange>();
  for (const { path, from = path, before, after } of changes) {
    const first = files.get(from) ?? { from, before };
    files.delete(from);
    files.set(path, { path, from: first.from, before: first.before, after });
  }
  return [...files.values()].filter(({ path, from, before, after }) => before !== after || (after && from !== path));
}

function verbOf({ path, from = path, before, after }: LoggedChange): NetChange["change"] {
  if (!after) return "remove";
  if (liesIn(path, ARCHIVE) && !(before && liesIn(from, ARCHIVE))) return "forget";
  return !before ? "add" : from === path ? "update" : "move";
}

export async function netChanges(brain: Brain, history: History, commits: Entry[]): Promise<NetChange[]> {
  const files = folded(commits.flatMap((commit) => history.changesOf(commit)));
  const blobs = await readBlobs(brain.git, files.map(({ before, after }) => after ?? before!));
  return files.map((file) => {
    const { path, from, before, after } = file;
    const [change, note] = [verbOf(file), noteIn(path, blobs.get(after ?? before!))];
    const moved = before !== undefined && from !== path;
    const what = change === "move" ? `${from} to ${path}` : note?.title ?? path;
    const line = oneLine(`${change} ${note ? kindOf(note) ?? "note" : "file"}: ${what}`, 160);
    return { change, path, ...moved && { from }, line };
  });
}
