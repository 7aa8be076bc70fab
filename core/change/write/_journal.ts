// The steps that publish a commit: the journal's record, the move of the branch, and the files.
import { replaceFile } from "../../base/disk.ts";
import { digest, encode, parentOf, statOf, syncFolder, writeDurably } from "../../base/files.ts";
import type { TreeEntry } from "../../base/git/objects.ts";
import { RetryableError } from "../../base/retry.ts";
import type { FileChange } from "../../formats/merge/diff.ts";
import { JOURNAL_DIR } from "../../formats/paths/layout.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { placeFile } from "./_place.ts";

const BATCH_SIZE = 64;

/** What a crash leaves for the next command: enough to finish the checkout of a commit. */
export interface JournalRecord {
  /** Absent for a branch's first commit. */
  parent?: string;
  commit: string;
  entries: TreeEntry[];
  /** The journal's folder of new contents. Each file leaves it as it is put in place. */
  stage: string;
  /** `before` is the SHA-256 of the bytes that the file had. */
  files: { path: string; before?: string; removed: boolean }[];
}

/** A file or HEAD changed after the plan was made. Nothing was done; plan again. */
export class FileChangedError extends RetryableError {}

export interface JournalPaths {
  folder: string;
  record: string;
}

export function journalPaths(brain: Brain): JournalPaths {
  const folder = `${brain.stateDir}/${JOURNAL_DIR}/write`;
  return { folder, record: `${folder}/record.json` };
}

/** Like Promise.all, but a failure waits for the others, so that no git process outlives the clean-up. */
export async function allFinished<Tasks extends readonly unknown[]>(
  tasks: [...Tasks],
): Promise<{ [At in keyof Tasks]: Awaited<Tasks[At]> }> {
  await Promise.allSettled(tasks);
  return await Promise.all(tasks);
}

export async function inBatches<Item>(items: Item[], work: (item: Item) => Promise<void>): Promise<void> {
  for (let start = 0; start < items.length; start += BATCH_SIZE) {
    await allFinished(items.slice(start, start + BATCH_SIZE).map(work));
  }
}

/** The root, and every folder that one of the paths lies in. */
export function foldersOf(paths: Iterable<string>): Set<string> {
  const folders = new Set([""]);
  for (const path of paths) {
    for (let folder = parentOf(path); folder; folder = parentOf(folder)) folders.add(folder);
  }
  return folders;
}

export async function syncFile(path: string): Promise<void> {
  using file = Deno.openSync(path, { write: true });
  await file.syncData();
}

function syncFoldersOf(root: string, paths: string[]): Promise<void> {
  return inBatches([...foldersOf(paths)], (folder) => syncFolder(`${root}/${folder}`));
}

interface Placing {
  /** Is told of each change that is made, which matters when a later one fails. */
  placed?: Set<FileChange>;
  placeOne?: typeof placeFile;
}

/** Brings the work tree up to a commit, removals first. Gives the files that someone saved meanwhile. */
export async function placeAll(
  brain: Brain,
  changes: FileChange[],
  stage: string,
  { placed, placeOne = placeFile }: Placing = {},
): Promise<string[]> {
  const savedMeanwhile: string[] = [];
  async function place(change: FileChange): Promise<void> {
    const undisturbed = await placeOne(brain, change, `${stage}/${change.path}`);
    placed?.add(change);
    if (!undisturbed) savedMeanwhile.push(change.path);
  }
  await inBatches(changes.filter(({ after }) => !after), place);
  await inBatches(changes.filter(({ after }) => after), place);

  const paths = changes.map(({ path }) => path);
  brain.markStale(paths);
  await syncFoldersOf(brain.root, paths);
  return savedMeanwhile;
}

/** Returns once the record and the staged files would survive a power cut. It replaces an earlier record whole. */
export async function writeJournal(
  brain: Brain,
  step: Omit<JournalRecord, "files">,
  changes: FileChange[],
): Promise<JournalRecord> {
  const journal = journalPaths(brain);
  const files = await Promise.all(changes.map(async ({ path, before, after }) => (
    { path, before: before && await digest(before), removed: !after }
  )));
  const record: JournalRecord = { ...step, files };
  const syncStage = (): Promise<void> =>
    syncFoldersOf(journal.folder, files.map(({ path }) => `${step.stage}/${path}`));
  if (statOf(journal.record)) {
    await replaceFile(journal.record, JSON.stringify(record));
    await syncStage();
  } else {
    // A first record that is cut short counts as none, so the two waits for the disk can overlap.
    await allFinished([writeDurably(journal.record, encode(JSON.stringify(record))), syncStage()]);
  }
  return record;
}

/** Moves the branch only if it is still at the parent. */
export async function moveHead({ git }: Brain, { parent, commit }: JournalRecord): Promise<void> {
  try {
    await git.bytes(["update-ref", "-m", "cabecao", "HEAD", commit, parent ?? ""]);
  } catch (error) {
    const head = await git.head();
    // The move was made after all, perhaps by a git that outlived a killed process.
    if (head === commit) return;
    if (head !== parent) throw new FileChangedError();
    throw error;
  }
}
