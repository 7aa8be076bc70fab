// Reverts the work of an unattended run that failed.
import { ulid } from "ulid";
import { removeAll, statOf } from "../../base/files.ts";
import { retry } from "../../base/retry.ts";
import { newSession } from "../../change/caller.ts";
import { revertWherePossible, type UnrevertedFile } from "../../change/undo/revert.ts";
import { isUndoable } from "../../change/undo/undo.ts";
import { commitChanges } from "../../change/write/commit.ts";
import { asWriter, repositoryProblem } from "../../change/write/writer.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { hiddenNameTest } from "../../store/brain/hidden_names.ts";
import { commitsOf } from "./changes.ts";
import { appendToLog, journalPath, readRecord, saveRecord } from "./record.ts";

export interface RolledBack {
  /** How many operations were reverted in full. */
  reverted: number;
  /** Files in which something of the run's stays, because someone else has built on it. */
  kept: UnrevertedFile[];
}

const MAX_ATTEMPTS = 8;

async function revertCommits(brain: Brain, id: string, why: string): Promise<RolledBack> {
  // The run's moves may have mended links in hidden notes, and a note may have been hidden since.
  const history = await brain.seenBy("user").history();
  const commits = commitsOf(history, id).filter((commit) => isUndoable(history, commit));
  if (commits.length === 0) return { reverted: 0, kept: [] };
  const { changes, kept: allKept, whole } = await revertWherePossible(brain.seenBy("user"), history, commits);
  const namesHiddenFile = await hiddenNameTest(brain.seenBy("agent"));
  const kept = allKept.filter(({ path }) => !namesHiddenFile(path));
  if (changes.length > 0) {
    await commitChanges(brain, changes, {
      action: "undo",
      lines: [`undo consolidation ${id}: ${why}`, ...kept.map(({ path, reason }) => `keep ${path}, which ${reason}`)],
      fileCount: changes.length,
      op: ulid(),
      session: newSession(),
      client: commits[0].client!,
      // An operation of which something stays is not marked as undone, so `review` still shows it.
      reverts: whole.map(({ op }) => op!),
    });
  }
  return { reverted: whole.length, kept };
}

/**
 * Reverts a failed run, and logs it. This is not an agent's write, so neither a pause nor a mode stops it. When it
 * throws, the journal entry stays and the next command tries again.
 */
export function rollBack(brain: Brain, id: string, why: string): Promise<RolledBack> {
  return asWriter(brain, async () => {
    const record = readRecord(brain, id);
    // Another command has reverted it already.
    if (record?.state === "reverted" && !statOf(journalPath(brain, id))) return { reverted: 0, kept: [] };
    if (record) await saveRecord(brain, { ...record, state: "reverted" });
    const unready = repositoryProblem(brain.root);
    if (unready) throw unready;
    const result = await retry(() => revertCommits(brain, id, why), { attempts: MAX_ATTEMPTS, giveUp: (last) => last });
    appendToLog(brain, id, `Failed: ${why}. Operations reverted: ${result.reverted}.`);
    for (const { path, reason } of result.kept) appendToLog(brain, id, `Not taken back: ${path} ${reason}.`);
    removeAll(journalPath(brain, id));
    return result;
  });
}
