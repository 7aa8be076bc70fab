// What this machine knows of each consolidation. It lies in the state folder, which no tool can reach.
import { replaceFile } from "../../base/disk.ts";
import { namesIn, readText, removeAll, statOf, unlessMissing } from "../../base/files.ts";
import { Problem } from "../../base/problem.ts";
import { warn } from "../../base/warn.ts";
import { JOURNAL_DIR } from "../../formats/paths/layout.ts";
import type { Brain } from "../../store/brain/brain.ts";

/** What the user allowed when they started an unattended run. */
export interface RunPermissions {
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
  unattended?: RunPermissions;
}

const ID = /^c_[0-9A-Z]{26}$/;
const JOURNAL_PREFIX = "consolidation.";
const MAX_RECORDS = 100;

function recordsFolder(brain: Pick<Brain, "stateDir">): string {
  return `${brain.stateDir}/consolidations`;
}

function recordPath(brain: Pick<Brain, "stateDir">, id: string): string {
  return `${recordsFolder(brain)}/${id}/record.json`;
}

export function logPath(brain: Pick<Brain, "stateDir">, id: string): string {
  return `${recordsFolder(brain)}/${id}/run.log`;
}

function lockPath(brain: Brain, id: string): string {
  return `${recordsFolder(brain)}/${id}/running`;
}

/** This file exists from the start of an unattended run until its work has been kept or reverted. */
export function journalPath(brain: Brain, id: string): string {
  return `${brain.stateDir}/${JOURNAL_DIR}/${JOURNAL_PREFIX}${id}`;
}

function makeFolder(brain: Brain, id: string): void {
  Deno.mkdirSync(`${recordsFolder(brain)}/${id}`, { recursive: true, mode: 0o700 });
}

export function readRecord(brain: Pick<Brain, "stateDir">, id: string): Consolidation | undefined {
  if (!ID.test(id)) return undefined;
  const text = readText(recordPath(brain, id));
  if (text === undefined) return undefined;
  try {
    return JSON.parse(text);
  } catch {
    // The parser's own message would quote the file.
    warn(`The record of the consolidation ${id} was ignored`, "it is not valid JSON");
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
  return replaceFile(recordPath(brain, record.id), JSON.stringify(record) + "\n", 0o600);
}

/** Newest first. */
export function recordedIds(brain: Brain): string[] {
  return namesIn(recordsFolder(brain)).filter((name) => ID.test(name)).sort().reverse();
}

/** The unattended runs that have not come to an end, whether or not their process lives. */
export function unfinishedRuns(brain: Brain): string[] {
  return namesIn(`${brain.stateDir}/${JOURNAL_DIR}`).filter((name) => name.startsWith(JOURNAL_PREFIX))
    .map((name) => name.slice(JOURNAL_PREFIX.length));
}

export function dropOldRecords(brain: Brain): void {
  for (const id of recordedIds(brain).slice(MAX_RECORDS)) {
    if (!statOf(journalPath(brain, id))) removeAll(`${recordsFolder(brain)}/${id}`);
  }
}

/** Takes the lock that shows the run to be alive. Closing the file releases it, and so does the process's death. */
export function holdRunLock(brain: Brain, id: string): Deno.FsFile {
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
  } catch (error) {
    // A full disk must not keep a run from being reverted.
    warn("A line could not be added to the consolidation's log", error);
  }
}
