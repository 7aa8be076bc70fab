// What the steps of a sync share: how they make commits, and which paths may never be in one.
import { configuredIdentity, storeCommit, type TreeEntry } from "../../base/git/objects.ts";
import { commitMessage } from "../../change/write/message.ts";
import { STATE_DIR } from "../../formats/paths/layout.ts";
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

/** Windows drops a stream name after a colon, and then any dots and spaces at the end. */
function nameOnWindows(part: string): string {
  const name = part.replace(/:.*/s, "");
  return name.slice(0, name.search(/(?<![. ])[. ]*$/));
}

/** Whether a path leads out of the brain, or into `.git` or the state folder in any spelling that some disk accepts. */
export function isReserved(path: string): boolean {
  if (path.split("/").includes("")) return true;
  // macOS ignores invisible format characters in a name.
  const parts = path.toLowerCase().replace(/\p{Cf}/gu, "").split(/[\\/]/);
  if (parts.includes(".") || parts.includes("..")) return true;
  // The names with a tilde are the short forms that Windows gives these folders.
  const names = parts.map(nameOnWindows);
  if (names[0] === STATE_DIR || /^cabeca~\d$/.test(names[0])) return true;
  return names.includes(".git") || names.includes("git~1");
}
