// What this machine knows of each consolidation. It lies in the state folder, which no tool can reach.
import { namesIn, readText, removeAll, replaceFile, statOf, unlessMissing } from "../../base/files.ts";
import { Problem } from "../../base/problem.ts";
import { JOURNAL_DIR } from "../../formats/paths/layout.ts";
import type { Brain } from "../../store/brain/brain.ts";

/** What the user allowed when they started an unattended run. */
export interface Allowed {
  forget: boolean;
  elevated: boolean;
}

export interface Consolidation {
  /** Also the session of its writes. */
  id: string;
  state: "open" | "finished" | "reverted";
  client: string;
  restorePoint: string;
  /** Present when an agent was started to do it with nobody watching. */
  unattended?: Allowed;
}

const ID = /^c_[0-9A-Z]{26}$/;
const JOURNAL_PREFIX = "consolidation.";
const KEPT = 100;

const folderOf = (brain: Pick<Brain, "stateDir">): string => `${brain.stateDir}/consolidations`;
export const logPath = (brain: Pick<Brain, "stateDir">, id: string): string => `${folderOf(brain)}/${id}/run.log`;
export const journalPath = (brain: Brain, id: string): string =>
  `${brain.stateDir}/${JOURNAL_DIR}/${JOURNAL_PREFIX}${id}`;
const lockPath = (brain: Brain, id: string): string => `${folderOf(brain)}/${id}/running`;

function makeFolder(brain: Brain, id: string): void {
  Deno.mkdirSync(`${folderOf(brain)}/${id}`, { recursive: true, mode: 0o700 });
}

export function readRecord(brain: Pick<Brain, "stateDir">, id: string): Consolidation | undefined {
  const text = ID.test(id) ? readText(`${folderOf(brain)}/${id}/record.json`) : undefined;
  try {
    return JSON.parse(text ?? "");
  } catch {
    return undefined;
  }
}

export function requireRecord(brain: Pick<Brain, "stateDir">, id: string): Consolidation {
  const record = readRecord(brain, id);
  if (record) return record;
  throw new Problem(
    "not_found",
    "No consolidation with that id was started on this machine.",
    'Use the consolidation_id that consolidate gave for action "start".',
  );
}

export function saveRecord(brain: Brain, record: Consolidation): Promise<void> {
  makeFolder(brain, record.id);
  return replaceFile(`${folderOf(brain)}/${record.id}/record.json`, JSON.stringify(record) + "\n", 0o600);
}

/** Newest first. */
export function recordedIds(brain: Brain): string[] {
  return namesIn(folderOf(brain)).filter((name) => ID.test(name)).sort().reverse();
}

/** The unattended runs that have not come to an end, whether or not their process lives. */
export function unsettledRuns(brain: Brain): string[] {
  return namesIn(`${brain.stateDir}/${JOURNAL_DIR}`).filter((name) => name.startsWith(JOURNAL_PREFIX))
    .map((name) => name.slice(JOURNAL_PREFIX.length));
}

export function dropOldRecords(brain: Brain): void {
  for (const id of recordedIds(brain).slice(KEPT)) {
    if (!statOf(journalPath(brain, id))) removeAll(`${folderOf(brain)}/${id}`);
  }
}

/** Marks this process as the run's own until the file is closed, or the kernel closes it. */
export function holdRun(brain: Brain, id: string): Deno.FsFile {
  makeFolder(brain, id);
  const file = Deno.openSync(lockPath(brain, id), { write: true, create: true });
  file.lockSync(true);
  return file;
}

/** Asks with a shared lock, so that two processes that ask at once do not take each other for the run. */
export function isRunning(brain: Brain, id: string): boolean {
  using file = unlessMissing(() => Deno.openSync(lockPath(brain, id)));
  return file !== undefined && !file.tryLockSync(false);
}

export function appendToLog(brain: Brain, id: string, text: string): void {
  try {
    Deno.writeTextFileSync(logPath(brain, id), `${brain.now().toISOString()} ${text}\n`, { append: true, mode: 0o600 });
  } catch {
    // A full disk must not keep a run from being reverted.
  }
}
