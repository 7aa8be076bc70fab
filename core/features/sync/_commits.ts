// What the steps of a sync share: how they make commits.
import { configuredIdentity, storeCommit, type TreeEntry } from "../../base/git/objects.ts";
import { commitMessage } from "../../change/write/message.ts";
import type { Brain } from "../../store/brain/brain.ts";

export const SYNC_TRAILER = "Cabecao-Sync";
/** What decoding puts in the place of bytes that are not UTF-8. */
export const REPLACEMENT_CHARACTER = "\ufffd";

/** Git's arguments for the commits that `tip` has and `excluded` does not. */
export function revisionRange(tip: string, excluded: string | undefined): string[] {
  return excluded ? [tip, `^${excluded}`] : [tip];
}

/** Sync's own commits are not operations. They have no `Cabecao-Op` trailer, so undo and the log skip them. */
export function syncMessage(brain: Brain, kind: "merge" | "catalog", lines: string[], fileCount: number): string {
  const facts = { action: "sync", lines, fileCount, op: "", session: "", client: "cli" };
  return `${commitMessage(brain, facts)}${SYNC_TRAILER}: ${kind}\n`;
}

export async function makeCommit(
  brain: Brain,
  parents: string[],
  entries: TreeEntry[],
  message: string,
): Promise<string> {
  const identity = await configuredIdentity(brain.git);
  return await storeCommit(brain.git, { parents, entries, message, identity, date: brain.now() });
}
