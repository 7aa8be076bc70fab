// What a consolidation did, read from its commits. Nothing that the agent says about its work is used.
import { oneLine } from "../../base/text.ts";
import { noteIn } from "../../change/write/revision.ts";
import { ARCHIVE, isInFolder, kindOf } from "../../formats/paths/layout.ts";
import type { Brain } from "../../store/brain/brain.ts";
import type { Entry, History, LoggedChange } from "../../store/history/history.ts";
import { readVersions } from "../../store/history/summary.ts";

export interface NetChange {
  change: "add" | "update" | "move" | "forget" | "remove";
  path: string;
  from?: string;
  /** As in the commit's body, such as `add gotcha: Title`. */
  line: string;
}

const MAX_LINE_LENGTH = 160;

/** The consolidation's commits, oldest first. */
export function commitsOf(history: History, id: string): Entry[] {
  return [...history.entries({ session: id, operations: true })].sort((a, b) => a.seq - b.seq);
}

/** Each file once, from how the first commit found it to how the last one left it. */
function combineByFile(changes: LoggedChange[]): LoggedChange[] {
  const files = new Map<string, LoggedChange>();
  for (const { path, from = path, before, after } of changes) {
    const first = files.get(from) ?? { from, before };
    files.delete(from);
    files.set(path, { path, from: first.from, before: first.before, after });
  }
  return [...files.values()].filter(({ path, from, before, after }) => {
    const wasMoved = after !== undefined && from !== path;
    return before !== after || wasMoved;
  });
}

function verbOf({ path, from = path, before, after }: LoggedChange): NetChange["change"] {
  if (!after) return "remove";
  const wasArchived = before !== undefined && isInFolder(from, ARCHIVE);
  if (isInFolder(path, ARCHIVE) && !wasArchived) return "forget";
  if (!before) return "add";
  return from === path ? "update" : "move";
}

/** The file's last content: of a removed file, what it held before. */
function lastBlobOf({ before, after }: LoggedChange): string {
  return after ?? before!;
}

function describeChange(file: LoggedChange, content: Uint8Array | undefined): NetChange {
  const { path, from, before } = file;
  const change = verbOf(file);
  const note = noteIn(path, content);
  const kind = note ? (kindOf(note) ?? "note") : "file";
  const subject = change === "move" ? `${from} to ${path}` : (note?.title ?? path);
  const line = oneLine(`${change} ${kind}: ${subject}`, MAX_LINE_LENGTH);
  const wasMoved = before !== undefined && from !== path;
  return wasMoved ? { change, path, from, line } : { change, path, line };
}

export async function netChanges(brain: Brain, history: History, commits: Entry[]): Promise<NetChange[]> {
  const files = combineByFile(commits.flatMap((commit) => history.changesOf(commit)));
  const blobs = await readVersions(brain.git, files);
  return files.map((file) => describeChange(file, blobs.get(lastBlobOf(file))));
}
