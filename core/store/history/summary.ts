import { type BlobAtPath, readPlainBlobs } from "../../base/git/filters.ts";
import type { Git } from "../../base/git/git.ts";
import { oneLine } from "../../base/text.ts";
import { unifiedDiff } from "../../formats/merge/diff.ts";
import { actorOf, type Entry, type History, type LoggedChange } from "./history.ts";

const MAX_SUMMARY_LENGTH = 200;
const MAX_LISTED_REVERTS = 10;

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
    summary: oneLine(entry.lines.join("; "), MAX_SUMMARY_LENGTH),
    reverts: entry.reverts.slice(0, MAX_LISTED_REVERTS),
    undone: history.isUndone(entry),
  };
}

/** The text on both sides of these changes, by blob. */
export function readVersions(git: Git, changes: LoggedChange[]): Promise<Map<string, Uint8Array>> {
  const versions: BlobAtPath[] = [];
  for (const { path, from = path, before, after } of changes) {
    if (before) versions.push({ blob: before, path: from });
    if (after) versions.push({ blob: after, path });
  }
  return readPlainBlobs(git, versions);
}

export async function diffOf(git: Git, changes: LoggedChange[]): Promise<string> {
  const blobs = await readVersions(git, changes);
  const files = changes.map(({ path, from, before = "", after = "" }) => {
    return { path, movedFrom: from, before: blobs.get(before), after: blobs.get(after) };
  });
  return unifiedDiff(files);
}
