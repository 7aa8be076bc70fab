// A consolidation's start and finish. Between them its writes are ordinary ones, in a session named by its id.
import { ulid } from "ulid";
import { parentOf, syncFolder, writeDurably } from "../../base/files.ts";
import { LIMITS } from "../../base/limits.ts";
import { Problem } from "../../base/problem.ts";
import { takeWithin } from "../../base/token_budget.ts";
import { tagRestorePoint } from "../../change/undo/restore_point.ts";
import { isUndoable } from "../../change/undo/undo.ts";
import { asWriter, repositoryProblem } from "../../change/write/writer.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { withHiddenFiles } from "../../store/brain/whole.ts";
import { withSyncLock } from "../sync/lock.ts";
import { squash, squashObstacle } from "./_squash.ts";
import { commitsOf, type NetChange, netChanges } from "./changes.ts";
import {
  type Consolidation,
  dropOldRecords,
  journalPath,
  requireRecord,
  type RunPermissions,
  saveRecord,
  unfinishedRuns,
} from "./record.ts";

export interface Summary {
  consolidation_id: string;
  restore_point: string;
  changed: boolean;
  changes: NetChange[];
  total_changes: number;
  truncated: boolean;
  /** How many commits hold the changes. `op` and `commit` are set when it is one. */
  commits: number;
  op: string | null;
  commit: string | null;
  /** The command that takes it all back. */
  undo: string | null;
}

export interface Finished extends Summary {
  squashed: boolean;
  /** Why the commits stay apart. */
  not_squashed?: string;
}

const SYNC_WAIT_MS = 3_000;
/** Kept free for the parts of the reply that are not the list of changes. */
const RESERVED_TOKENS = 1_000;

export function newConsolidationId(): string {
  return `c_${ulid()}`;
}

export function requireNoOtherRun(brain: Brain): void {
  const [other] = unfinishedRuns(brain);
  if (other === undefined) return;
  throw new Problem(
    "locked",
    `The unattended consolidation ${other} is not over yet.`,
    "Wait for it, or end it with `cabecao pause`.",
  );
}

async function writeJournalEntry(brain: Brain, id: string): Promise<void> {
  const path = journalPath(brain, id);
  Deno.mkdirSync(parentOf(path), { recursive: true });
  await writeDurably(path, new Uint8Array());
  await syncFolder(parentOf(path));
}

/** Tags the restore point. An unattended run also gets a journal entry, so that it is reverted if it is killed. */
export function beginConsolidation(
  brain: Brain,
  id: string,
  client: string,
  unattended?: RunPermissions,
): Promise<Consolidation> {
  return asWriter(brain, async () => {
    const unready = repositoryProblem(brain.root);
    if (unready) throw unready;
    if (unattended) requireNoOtherRun(brain);
    const restorePoint = await tagRestorePoint(brain, id);
    const record: Consolidation = { id, state: "open", client, restorePoint, unattended };
    await saveRecord(brain, record);
    if (unattended) await writeJournalEntry(brain, id);
    dropOldRecords(brain);
    return record;
  });
}

export async function summarize(brain: Brain, { id, restorePoint }: Consolidation): Promise<Summary> {
  const history = await brain.history();
  const commits = commitsOf(history, id).filter((commit) => isUndoable(history, commit));
  const all = await netChanges(brain, history, commits);
  const changes = takeWithin(all, LIMITS.replyTokens - RESERVED_TOKENS);
  const onlyCommit = commits.length === 1 ? commits[0] : undefined;
  return {
    consolidation_id: id,
    restore_point: restorePoint,
    changed: all.length > 0,
    changes,
    total_changes: all.length,
    truncated: changes.length < all.length,
    commits: commits.length,
    op: onlyCommit?.op ?? null,
    commit: onlyCommit?.commit ?? null,
    undo: all.length > 0 ? `cabecao undo --session ${id}` : null,
  };
}

type SquashOutcome = Pick<Finished, "squashed" | "not_squashed">;

async function squashIfSafe(brain: Brain, id: string): Promise<SquashOutcome> {
  const history = await brain.history();
  const commits = commitsOf(history, id);
  if (commits.length === 0) return { squashed: false };
  // One commit would drop what this history leaves out, and an agent could not undo it.
  const inFull = commitsOf(await withHiddenFiles(brain).history(), id);
  if (inFull.length > commits.length || commits.some((commit) => history.isPartlyHidden(commit))) {
    return { squashed: false, not_squashed: "they can be undone only as they are" };
  }
  const obstacle = await squashObstacle(brain, commits);
  if (obstacle) return { squashed: false, not_squashed: obstacle };
  await squash(brain, history, commits, await netChanges(brain, history, commits));
  return { squashed: true };
}

function close(brain: Brain, id: string, { maySquash }: { maySquash: boolean }): Promise<Finished> {
  return asWriter(brain, async () => {
    const record = requireRecord(brain, id);
    if (record.state !== "open") {
      throw new Problem("conflict", `The consolidation ${id} has been ${record.state} already.`, "Start another.");
    }
    const unready = repositoryProblem(brain.root);
    if (unready) throw unready;
    const outcome = maySquash
      ? await squashIfSafe(brain, id)
      : { squashed: false, not_squashed: "a sync may be pushing them" };
    await saveRecord(brain, { ...record, state: "finished" });
    return { ...await summarize(brain, record), ...outcome };
  });
}

/** A sync pushes without the writer's lock, so commits are squashed only while none runs. */
export async function finish(brain: Brain, id: string): Promise<Finished> {
  const finished = await withSyncLock(brain, SYNC_WAIT_MS, () => close(brain, id, { maySquash: true }));
  return finished ?? await close(brain, id, { maySquash: false });
}
