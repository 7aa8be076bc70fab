// Publishes a commit and its files as one step, with a journal from which a crash can be finished.
import {
  digest,
  encode,
  parentOf,
  readBytes,
  removeAll,
  sameBytes,
  statOf,
  syncFolder,
  writeDurably,
} from "../../base/files.ts";
import { quotePath, type TreeEntry } from "../../base/git/objects.ts";
import { Problem } from "../../base/problem.ts";
import { RetryableError } from "../../base/retry.ts";
import type { FileChange } from "../../formats/merge/diff.ts";
import { foldName } from "../../formats/notes/mod.ts";
import { JOURNAL_DIR } from "../../formats/paths/layout.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { altersFile } from "../plan.ts";
import { GitIndex, indexInfo, SHA1_ID_LENGTH } from "./_git_index.ts";
import { contentAt, obstacleTo, placeFile } from "./_place.ts";

export { contentAt, indexInfo, obstacleTo };

const BATCH_SIZE = 64;
const PERMISSION_BITS = 0o777;
const EXECUTABLE_BITS = 0o111;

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

interface JournalPaths {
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

async function inBatches<Item>(items: Item[], work: (item: Item) => Promise<void>): Promise<void> {
  for (let start = 0; start < items.length; start += BATCH_SIZE) {
    await allFinished(items.slice(start, start + BATCH_SIZE).map(work));
  }
}

/** The root, and every folder that one of the paths lies in. */
function foldersOf(paths: Iterable<string>): Set<string> {
  const folders = new Set([""]);
  for (const path of paths) {
    for (let folder = parentOf(path); folder; folder = parentOf(folder)) folders.add(folder);
  }
  return folders;
}

async function syncFile(path: string): Promise<void> {
  using file = Deno.openSync(path, { write: true });
  await file.syncData();
}

function syncFoldersOf(root: string, paths: string[]): Promise<void> {
  return inBatches([...foldersOf(paths)], (folder) => syncFolder(`${root}/${folder}`));
}

/** Brings the work tree up to a commit, removals first. Gives the files that someone saved meanwhile. */
export async function placeAll(brain: Brain, changes: FileChange[], stage: string): Promise<string[]> {
  const savedMeanwhile: string[] = [];
  async function place(change: FileChange): Promise<void> {
    const undisturbed = await placeFile(brain, change, `${stage}/${change.path}`);
    if (!undisturbed) savedMeanwhile.push(change.path);
  }
  await inBatches(changes.filter(({ after }) => !after), place);
  await inBatches(changes.filter(({ after }) => after), place);

  const paths = changes.map(({ path }) => path);
  brain.markStale(paths);
  await syncFoldersOf(brain.root, paths);
  return savedMeanwhile;
}

/**
 * Moves HEAD and the work tree allFinished, or not at all. New content is written aside first, so a full disk stops it
 * early. Once the journal's record is on disk, a crash is finished by the next command. Needs `asWriter`.
 */
export class Transaction implements Disposable {
  readonly #journal: JournalPaths;
  /** Never the same twice: a git that outlived a killed process may still be writing to the last one. */
  readonly #stageName = crypto.randomUUID().slice(0, 8);
  /** The changes that alter the work tree. The others only record what is already there. */
  readonly #altering: FileChange[];
  /** True from when HEAD has moved until the files and the index have followed. */
  #unfinished = false;

  constructor(private readonly brain: Brain, private readonly changes: FileChange[] = []) {
    this.#journal = journalPaths(brain);
    this.#altering = changes.filter(altersFile);
    Deno.mkdirSync(this.#stageFolder, { recursive: true });
  }

  get #stageFolder(): string {
    return `${this.#journal.folder}/${this.#stageName}`;
  }

  /** A file for `GIT_INDEX_FILE`, which goes when the transaction does. */
  get scratchIndex(): string {
    return `${this.#stageFolder}.index`;
  }

  /** Gives a staged file the permissions of the one that it replaces, except for `stagedBits`. */
  #keepPermissions(path: string, stagedBits = 0): void {
    const old = statOf(`${this.brain.root}/${path}`);
    if (!old?.isFile || !old.mode || Deno.build.os === "windows") return;
    const staged = `${this.#stageFolder}/${path}`;
    const stagedMode = Deno.statSync(staged).mode ?? 0;
    Deno.chmodSync(staged, (old.mode & PERMISSION_BITS & ~stagedBits) | (stagedMode & stagedBits));
  }

  /** Writes the new contents aside. */
  stage(): Promise<void> {
    return inBatches(this.changes, async ({ path, after }) => {
      if (!after) return;
      const staged = `${this.#stageFolder}/${path}`;
      Deno.mkdirSync(parentOf(staged), { recursive: true });
      await writeDurably(staged, after);
      this.#keepPermissions(path);
    });
  }

  /** Has git write these entries aside as a checkout would: filters, line endings, links and executable bits. */
  async stageEntries(entries: (TreeEntry & { before?: Uint8Array })[]): Promise<void> {
    const { git } = this.brain;
    const env = { GIT_INDEX_FILE: this.scratchIndex };
    await git.bytes(["update-index", "-z", "--index-info"], {
      input: indexInfo(entries.filter(({ blob }) => blob)),
      env,
    });
    await git.bytes(["checkout-index", "--all", `--prefix=${this.#stageFolder}/`], { env }).catch((error) => {
      // For this command, git does not say that the cause is a full disk.
      if (!/unable to write file/.test(error.message)) throw error;
      throw new Problem(
        "io_failed",
        "The disk is full, or cannot be written. No note was lost.",
        "Free some space, then try again.",
      );
    });
    await inBatches(entries, async ({ path, blob, before }) => {
      this.#altering.push({ path, before, after: blob ? contentAt(this.#stageFolder, path) : undefined });
      if (!blob || !Deno.lstatSync(`${this.#stageFolder}/${path}`).isFile) return;
      await syncFile(`${this.#stageFolder}/${path}`);
      this.#keepPermissions(path, EXECUTABLE_BITS);
    });
  }

  /** Stores staged files as blobs. With `filters`, as `git add` would: line endings, LFS, encryption. */
  async storeBlobs(paths: string[], filters: boolean): Promise<Map<string, string>> {
    if (paths.length === 0) return new Map();
    const { root, git } = this.brain;
    const stage = this.#stageFolder;
    // Git takes the stage for its work tree here, and so looks for the attributes in it.
    for (const folder of foldersOf(paths)) {
      const attributes = `${folder}/.gitattributes`;
      if (statOf(`${root}/${attributes}`)?.isFile && !statOf(`${stage}/${attributes}`)) {
        Deno.copyFileSync(`${root}/${attributes}`, `${stage}/${attributes}`);
      }
    }
    const args = ["-c", "core.safecrlf=false", "hash-object", "-w", "--stdin-paths"];
    if (!filters) args.push("--no-filters");
    const ids = await git.text(args, {
      input: paths.map(quotePath).join("\n") + "\n",
      cwd: stage,
      env: { GIT_DIR: `${root}/.git`, GIT_WORK_TREE: stage },
    });
    return new Map(ids.split("\n").map((id, at) => [paths[at], id]));
  }

  /** Returns once the record and the staged files would survive a power cut. */
  async #writeJournal(parent: string | undefined, commit: string, entries: TreeEntry[]): Promise<JournalRecord> {
    const files = await Promise.all(this.#altering.map(async ({ path, before, after }) => (
      { path, before: before && await digest(before), removed: !after }
    )));
    const record: JournalRecord = { parent, commit, entries, stage: this.#stageName, files };
    await allFinished([
      writeDurably(this.#journal.record, encode(JSON.stringify(record))),
      syncFoldersOf(this.#journal.folder, files.map(({ path }) => `${this.#stageName}/${path}`)),
    ]);
    return record;
  }

  #requireFilesUnchanged(): void {
    const isRespelled = caseVariantsOf(this.#altering.filter(({ after }) => !after));
    for (const { path, before } of this.#altering) {
      if (!before && isRespelled(path)) continue;
      if (!sameBytes(contentAt(this.brain.root, path), before)) throw new FileChangedError(path);
    }
  }

  /**
   * Makes the commit HEAD, and checks out the staged files. `entries` are the paths at which it differs from `parent`.
   * Also gives the files that someone saved in the last instant, which were merged or kept beside ours.
   */
  async publish(
    parent: string | undefined,
    entries: TreeEntry[],
    makeCommit: () => Promise<string>,
  ): Promise<{ commit: string; savedMeanwhile: string[] }> {
    using index = new GitIndex(this.brain.git);
    await index.lock();
    const anyObjectId = parent ?? entries.find(({ blob }) => blob)?.blob;
    const [commit] = await allFinished([makeCommit(), index.prepare(entries, anyObjectId?.length ?? SHA1_ID_LENGTH)]);

    const record = await this.#writeJournal(parent, commit, entries);
    this.#requireFilesUnchanged();
    await moveHead(this.brain, record);

    this.#unfinished = true;
    const savedMeanwhile = await placeAll(this.brain, this.#altering, this.#stageFolder);
    await index.install();
    this.#unfinished = false;
    return { commit, savedMeanwhile };
  }

  [Symbol.dispose](): void {
    if (this.#unfinished) return;
    // The record goes first: with it there and its files half gone, recovery would take them as placed.
    removeAll(this.#journal.record);
    removeAll(this.#journal.folder);
  }
}

/** Whether a path is a removed one in other letter case. Many file systems show the old file under both. */
export function caseVariantsOf(removed: { path: string }[]): (path: string) => boolean {
  const spellings = new Map(removed.map(({ path }) => [foldName(path), path]));
  return (path) => (spellings.get(foldName(path)) ?? path) !== path;
}

/** Has git note the times of the files that were written for it, or each `git status` would read them again. */
export async function refreshIndex(brain: Brain): Promise<void> {
  // The journal folder tells recovery to clear the index's lock after a crash.
  using _journal = new Transaction(brain);
  using index = new GitIndex(brain.git);
  if (await index.prepareRefresh()) await index.install();
}

/** An ordinary file's bytes. Undefined for anything else, a symbolic link included. */
export function fileAt(root: string, path: string): Uint8Array | undefined {
  return statOf(`${root}/${path}`)?.isFile ? readBytes(`${root}/${path}`) : undefined;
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
