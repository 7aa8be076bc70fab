import { configuredIdentity, storeCommit, type TreeEntry } from "../../base/git/objects.ts";
import { commitMessage } from "../../change/write/message.ts";
import { STATE_DIR } from "../../formats/paths/layout.ts";
import type { Brain } from "../../store/brain/brain.ts";

export const SYNC_TRAILER = "Cabecao-Sync";

/** Sync's own commits are no operations: with no `Cabecao-Op`, undo and the log pass over them. */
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

/** Git's folder or this machine's, in any spelling that some file system takes for it, or a way out of the brain. */
export function isReserved(path: string): boolean {
  const parts = path.toLowerCase().replace(/\p{Cf}/gu, "").split(/[\\/]/);
  const names = parts.map((part) => part.replace(/:.*/s, "")).map((name) =>
    name.slice(0, name.search(/(?<![. ])[. ]*$/))
  );
  return names[0] === STATE_DIR || /^cabeca~\d$/.test(names[0]) ||
    names.some((name) => name === ".git" || name === "git~1") ||
    parts.some((part) => part === "." || part === "..") || path.split("/").includes("");
}
