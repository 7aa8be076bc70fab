import type { Git } from "../../base/git/git.ts";
import { readBlobs } from "../../base/git/objects.ts";
import { oneLine } from "../../base/text.ts";
import { unifiedDiff } from "../../formats/merge/diff.ts";
import { actorOf, type Entry, type History, type LoggedChange } from "./history.ts";

/** A commit as replies give it. */
export interface EntrySummary {
  op: string | null;
  commit: string;
  time: string;
  actor: string;
  author: string;
  client: string | null;
  session: string | null;
  machine: string | null;
  approved: string | null;
  summary: string;
  reverts: string[];
  undone: boolean;
}

export function summarizeEntry(history: History, entry: Entry): EntrySummary {
  const { op = null, commit, client = null, session = null, machine = null, approved = null } = entry;
  return {
    op,
    commit,
    time: new Date(entry.time * 1000).toISOString(),
    actor: actorOf(entry),
    author: entry.user ?? entry.author,
    client,
    session,
    machine,
    approved,
    summary: oneLine(entry.lines.join("; "), 200),
    reverts: entry.reverts.slice(0, 10),
    undone: history.isUndone(entry),
  };
}

export async function diffOf(git: Git, changes: LoggedChange[]): Promise<string> {
  const blobs = await readBlobs(git, changes.flatMap(({ before, after }) => [before ?? [], after ?? []].flat()));
  return unifiedDiff(changes.map(({ path, from, before = "", after = "" }) => (
    { path, movedFrom: from, before: blobs.get(before), after: blobs.get(after) }
  )));
}
